-- An imported tool call has no text, so it is less complete than the log's own.
insert into action_rows by name
select
    getvariable('load') as load, source_id, pass, key, true as counts, quality - 1 as quality, distance, own_scope_id as scope_id, occurred_at, position,
    call_id, turn_key, name, kind, 0 as first_line, 0 as last_line, status, exit_code, duration_ms, result_bytes
from incoming
