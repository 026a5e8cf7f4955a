-- For the events in {table}: how many count twice, how many have no source or
-- scope, and a digest, which has every block read.
select
    count(*) filter (counts) - count(distinct key) filter (counts),
    count(*) filter (source_id not in (select id from sources) or scope_id not in (select id from scopes)),
    max(hash(*columns(*)))
from {table}
