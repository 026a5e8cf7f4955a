-- For the events in {table}: how many count twice, and how many have no source or scope.
select
    count(*) filter (counts) - count(distinct key) filter (counts),
    count(*) filter (source_id not in (select id from sources) or scope_id not in (select id from scopes))
from {table}
