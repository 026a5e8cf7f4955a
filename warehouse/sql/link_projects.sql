-- Makes imported work part of the local project that has its remote.
update folders as imported
set project = here.project
from (
    select remote, arg_min(project, (not is_in_repo, project)) as project
    from folders
    where folder is not null
    group by remote
) as here
where imported.folder is null and imported.remote = here.remote and imported.project <> here.project;

-- A machine with a copy of a log may lack the repository, so the copies of a scope
-- all take the best that any of them knows: this machine's own, or else one with a remote.
update scopes
set folder_id = best.folder_id
from (
    with copies as (
        select scopes.id, coalesce(origin_id, scopes.id) as origin, origin_id is not null as is_imported, folder_id
        from scopes left join imported_scopes on scope_id = scopes.id
    )

    select
        copies.id, is_imported,
        arg_min(folder_id, (is_imported, remote is null, coalesce(remote, project))) over (partition by origin) as folder_id
    from copies join folders on folders.id = folder_id
    where origin in (select origin from copies group by origin having count(*) > 1)
) as best
where scopes.id = best.id and is_imported and scopes.folder_id <> best.folder_id
