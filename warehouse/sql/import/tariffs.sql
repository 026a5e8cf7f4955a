-- Stores the tariffs of the incoming rows, under ids that no file can choose.
create or replace temp table incoming_tariffs as
select *, md5_number_lower(to_json([model, billed_as, tier, region, estimated, is_sum::varchar, is_recorded::varchar])::varchar) as tariff_id
from (select distinct tariff, model, billed_as, tier, region, estimated, is_sum, is_recorded from incoming);

insert into tariffs by name
select * exclude (tariff, tariff_id), tariff_id as id, getvariable('load') as load
from incoming_tariffs
where tariff_id not in (select id from tariffs)
