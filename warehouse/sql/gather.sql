-- Gathers the rows of the keys that this load touched, unless one row is all there is, and it counts.
insert into sightings
select '{table}', rowid, load, source_id, pass, key, counts, quality, distance, scope_id, occurred_at, position
from {table}
where key in (
    select key
    from {table}
    where key in (select key from {table} where load = $load)
    group by key
    having count(*) > 1 or not bool_or(counts)
)
