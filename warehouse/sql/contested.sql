-- Whether any key that this load touched has more than one row.
select count(*) > count(distinct key)
from {table}
where key in (select key from {table} where load = $load)
