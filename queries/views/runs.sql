-- One row per scope of the runs that baselines are made from. A run is one agent's whole work,
-- and these are the latest $per_type of each tool and type. The switch session keeps the
-- types in that session, and adds all of its own runs. Needs the switch in_selection.
with typed as materialized (
    select
        scope_id, hash(tool, session_id, agent_id) as run, tool, session_id, agent_id, ended_at,
        if(agent_id is null, 'main', coalesce(agent_type, 'subagent')) as agent_type
    from activity join selected_places using (scope_id) left join agent_facts using (agent_id)
    where session_id is not null {{if .models}}and scope_id in (select scope_id from selected_turns){{end}}
)

select * exclude (ended_at)
from typed
where run in (
    select run
    from typed
    {{if .session}}semi join (from typed where session_id = $session) using (tool, agent_type){{end}}
    group by tool, agent_type, session_id, run
    qualify row_number() over (partition by tool, agent_type order by max(ended_at) desc, run) <= $per_type
        {{if .session}}or session_id = $session{{end}}
)
