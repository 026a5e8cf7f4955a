-- One row per scope in the selected tool and project. A project is selected by
-- its root, by a folder in it, or by its last elements.
select *
from places
where ($tool is null or tool = $tool)
    and ($project is null or project = $project or ends_with(replace(project, '\', '/'), '/' || $project)
        or project in (select project from folders where folder = $project))
