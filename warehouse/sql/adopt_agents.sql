-- Moves a nested agent whose log names only its parent one step towards its root session.
update scopes as child
set session_id = parent.session_id
from scopes as parent
where child.session_id = parent.agent_id and child.tool = parent.tool and child.session_id <> parent.session_id
