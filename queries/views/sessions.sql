-- One row per session. Its project and branch are those it began in.
select
    tool, session_id, any_value(title) as title,
    arg_min(project, (activity.started_at, scope_id)) as project,
    arg_min(branch, (activity.started_at, scope_id)) as branch,
    min(activity.started_at) as started_at, max(activity.ended_at) as ended_at,
    any_value(tool_version) as tool_version, any_value(forked_from) as forked_from
from activity
join places using (scope_id)
left join session_facts using (tool, session_id)
group by tool, session_id
