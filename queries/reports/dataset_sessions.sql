-- One row per session's main thread and per subagent, where it began, as docs/dataset.md defines it.
with spans as (
    select
        arg_min(scope_id, (started_at, scope_id)) as scope_id, min(started_at) as occurred_at, max(ended_at) as ended_at,
        any_value(if(agent_id is null, tool_version, null)) as tool_version, any_value(if(agent_id is null, forked_from, null)) as forked_from,
        any_value(parent_agent_id) as parent_agent_id, any_value(spawn_call_id) as spawn_call_id, any_value(agent_type) as agent_type
    from activity
    join scopes on scopes.id = scope_id
    left join session_facts using (tool, session_id)
    left join agent_facts using (agent_id)
    where session_id is not null
    group by tool, session_id, agent_id
)

select
    md5_number_lower(to_json([tool, session_id, agent_id, tool_version, forked_from, parent_agent_id, spawn_call_id, agent_type])::varchar) as key,
    0::bigint as quality, (agent_id is not null)::utinyint as distance, occurred_at, 0::bigint as position, shared_places.*, ended_at,
    without_path(columns('^(tool_version|forked_from|parent_agent_id|spawn_call_id|agent_type)$'))
from spans
join shared_places using (scope_id)
