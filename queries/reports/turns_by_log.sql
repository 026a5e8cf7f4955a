-- One row per set of logs, with the turns that each of them holds a copy of.
with copies as (
    select to_json(list(distinct path order by path))::varchar as paths
    from turn_rows join sources on sources.id = source_id
    where purpose <> 'side'
    group by key
    having bool_or(counts)
)

select paths, count(*) as turns
from copies
group by paths
order by paths
