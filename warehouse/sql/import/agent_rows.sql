insert into agent_rows by name
select
    getvariable('load') as load, source_id, pass, key, true as counts, quality, distance, own_scope_id as scope_id, occurred_at, position,
    agent_id, parent_agent_id, spawn_call_id as call_id, agent_type
from incoming
where agent_id is not null
