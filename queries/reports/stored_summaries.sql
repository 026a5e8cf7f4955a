-- One row per summary of $session, or of a subagent of it.
select session_id, agent_id, text as summary, 'model' as origin, model, written_at
from summaries
where session_id = $session
