-- One row per session whose side calls this load may have changed: it has
-- readings, and it or the session it was forked from has new rows.
with touched as (select session_id from scopes where load = $load)

select distinct scopes.session_id
from bill_rows join scopes on scopes.id = bill_rows.scope_id
where scopes.session_id in (from touched) or fork_parent in (from touched)
