-- Whether a UTC time is on one of the selected local days. The first test is
-- only there to let a scan skip blocks: no zone is a day away from UTC.
create or replace temp macro in_period(utc) as
    utc between $since::timestamp - interval 1 day and $until::timestamp + interval 2 day
    and local_day(utc) between $since::date and $until::date
