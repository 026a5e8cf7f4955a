-- A UTC time on the clock of the selected zone, whose offsets come from Go, so
-- that every surface agrees on them, and DuckDB need not load its own zones.
create or replace temp macro local_time(utc) as
    utc + to_seconds($zone_offsets[len(list_filter($zone_changes, lambda change: change <= utc))])
