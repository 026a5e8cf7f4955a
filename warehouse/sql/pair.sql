-- Puts the turns in the table that pairings.sql made in the place of their calls' earlier
-- ones, and of the logged turns that they stand for.
delete from turn_rows where seen_by = 'proxy' and call_key in (select call_key from pairings);

update turn_rows set counts = true, seen_by = null, call_key = null
where seen_by = 'logs' and call_key in (select call_key from pairings);

update turn_rows
set counts = not pairings.counts, seen_by = 'logs', call_key = pairings.call_key
from pairings
where turn_rows.key = pairings.key and turn_rows.counts and turn_rows.seen_by is null;

insert into turn_rows by name select * exclude (old_scope_id) from pairings;

-- This has their sessions' side calls derived again.
update scopes set load = (select max(load) from pairings)
where id in (select unnest([scope_id, old_scope_id]) from pairings)
