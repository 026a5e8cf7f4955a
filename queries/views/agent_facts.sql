-- One row per subagent that any log describes, with the latest of each fact.
select
    agent_id,
    arg_max(parent_agent_id, (occurred_at, key)) as parent_agent_id,
    arg_max(call_id, (occurred_at, key)) as spawn_call_id,
    arg_max(agent_type, (occurred_at, key)) as agent_type,
    arg_max(description, (occurred_at, key)) as description
from agent_rows
where counts
group by agent_id
