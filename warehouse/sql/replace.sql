-- Drops the earlier rows that this load has written again.
delete from {table}
where load < $load and id in (select id from {table} where load = $load)
