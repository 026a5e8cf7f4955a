-- One row per log ever read, with its stamp and what it yielded, copies included.
with yields as (
    select distinct source_id, 'turn' as yield from turn_rows
    union select source_id, 'work' from action_rows
    union select source_id, if(role = 'reply', 'work', 'other') from message_rows
    union select source_id, 'other' from bill_rows
    union select source_id, 'other' from call_rows
    union select source_id, 'other' from marker_rows
    union select source_id, 'other' from saving_rows
    union select source_id, 'other' from agent_rows
    union select source_id, 'other' from session_rows
)

select
    path, size_bytes, modified_ns, adapter_version, companions,
    count(yield) > 0 as has_events, bool_or(yield = 'turn') as has_turns, bool_or(yield = 'work') as has_work
from sources left join yields on source_id = id
where tool is not null
group by all
