-- One row per scope, with its project.
select scopes.id as scope_id, tool, session_id, agent_id, project, folder, branch
from scopes left join folders on folders.id = scopes.folder_id
