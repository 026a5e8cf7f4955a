-- One row per tool call with a result, and its estimated size in a prompt: four bytes
-- a token, and ten tokens of wrapping.
select key, turn_key, scope_id, occurred_at, name, kind, target, result_bytes / 4 + 10 as result_size
from action_rows
where counts and status is not null
