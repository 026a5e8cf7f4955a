-- Hides {table} behind a temporary one with only the rows that this machine read from
-- its own sources, each with its own credit, as if one load had just appended them.
create temp table {table} as
with credits as (
    select key, source_id, pass, min({'distance': distance, 'occurred_at': occurred_at, 'scope_id': scope_id}) as own
    from own_credits
    group by all
),

own_rows as (
    select *, scope_id in (select scope_id from store.imported_scopes) as is_lent
    from store.{table} left join credits using (key, source_id, pass)
    where source_id not in (select id from sources where tool is null)
)

select * exclude (own, is_lent) replace (
    1 as load,
    if(is_lent, own.distance, distance) as distance,
    if(is_lent, own.occurred_at, occurred_at) as occurred_at,
    if(is_lent, own.scope_id, scope_id) as scope_id
)
from own_rows
