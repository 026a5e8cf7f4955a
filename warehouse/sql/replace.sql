-- Of the rows with an id that this load has written, keeps only the last.
delete from {table}
using (
    select id, max(rowid) as last_row
    from {table}
    where id in (select id from {table} where load = $load)
    group by id
    having count(*) > 1
) as repeated
where {table}.id = repeated.id and {table}.rowid < last_row
