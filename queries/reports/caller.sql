-- One row per agent that is waiting for the MCP call $call, or whose own id is $thread.
select distinct tool, session_id, agent_id
from scopes
where coalesce(agent_id, session_id) = $thread
    or id in (select scope_id from action_rows where counts and kind = 'mcp' and status is null and call_id = $call)
