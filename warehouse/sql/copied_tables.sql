-- One row per table that a copy fills, with where its rows come from: what a
-- prune has defined for it, or else the store.
with kept as (select table_name from information_schema.tables where table_catalog = 'memory' and table_schema = 'kept')

select table_name, if(table_name in (from kept), 'memory.kept.', 'store.main.') || table_name
from duckdb_tables()
where database_name = 'store' and table_name <> 'observer_schema'
order by table_name
