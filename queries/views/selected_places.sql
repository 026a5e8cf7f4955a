-- One row per scope in the selected tool and project. A project is selected by
-- its root, by a folder in it, or by its last elements.
select *
from places
where true
    {{if .tool}}and tool = $tool{{end}}
    {{if .project}}and (
        project = $project
        or ends_with(replace(project, '\', '/'), '/' || $project)
        or project in (select project from folders where folder = $project)
    ){{end}}
