-- One row per tool call with a result.
select key, turn_key, scope_id, name, kind, target, result_bytes
from action_rows
where counts and status is not null
