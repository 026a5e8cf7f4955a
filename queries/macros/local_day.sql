-- The date of a UTC time in the selected zone.
create or replace temp macro local_day(utc) as local_time(utc)::date
