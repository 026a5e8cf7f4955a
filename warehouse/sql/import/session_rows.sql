insert into session_rows by name
select
    getvariable('load') as load, source_id, pass, key, true as counts, quality, distance, own_scope_id as scope_id, occurred_at, position,
    tool_version, forked_from
from incoming
where agent_id is null
