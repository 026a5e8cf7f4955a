-- Whether any key that this load touched has more than one row, or one that does not count.
select count(*) > count(distinct key) filter (counts)
from {table}
where key in (select key from {table} where load = $load)
