ended_at timestamp, tool_version varchar, forked_from varchar,
parent_agent_id varchar, spawn_call_id varchar, agent_type varchar,
check (greatest(strlen(tool_version), strlen(forked_from), strlen(parent_agent_id), strlen(spawn_call_id), strlen(agent_type)) <= 1024)
