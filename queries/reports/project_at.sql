-- At most one row: the known project nearest above the folder $folder. One at $home is
-- only that folder's, since what lies below it is unrelated.
select project
from folders
where folder = $folder or project = $folder
    or project <> $home and starts_with(replace($folder, '\', '/'), replace(project, '\', '/') || '/')
order by folder = $folder desc, length(project) desc, project
limit 1
