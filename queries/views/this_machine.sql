-- One row, with this machine's name. Host names repeat, so the default has the start of its id.
select left(coalesce($own_machine::varchar, coalesce(host, $own_host) || '-' || printf('%016x', machine_id)[:6]), 200) as name
from identity
