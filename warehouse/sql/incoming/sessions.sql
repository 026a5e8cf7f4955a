ended_at timestamp, tool_version varchar, forked_from varchar,
parent_agent_id varchar, spawn_call_id varchar, agent_type varchar,
check (strlen(concat(tool_version, forked_from, parent_agent_id, spawn_call_id, agent_type)) <= 8192)
