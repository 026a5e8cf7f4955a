-- One row per subagent of $session that any log describes.
select *
from agent_facts
where agent_id in (select agent_id from scopes where session_id = $session)
