-- Keeps the credit of this machine's rows that settling may be about to give to another machine.
insert into own_credits
with imports as (select id from sources where tool is null),

shared as (
    select key, source_id, pass, distance, occurred_at, scope_id
    from {table}
    where source_id not in (from imports)
        and key in (select key from {table} where load = $load)
        and scope_id not in (select scope_id from imported_scopes)
)

from shared where key in (select key from {table} where source_id in (from imports))
except
from own_credits
