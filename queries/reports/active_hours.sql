-- One row per tool, with every UTC hour in which it made a call, whatever is selected.
select tool, list(hour order by hour) as hours
from (
    select distinct tool, date_trunc('hour', occurred_at) as hour
    from turn_rows join scopes on scopes.id = scope_id
    where counts
)
group by tool
