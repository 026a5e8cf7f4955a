-- One row per output that `observer run` shortened, with the tool call that gave it to a
-- model. One that no call gave, as when a person ran the command, has no row.
with savings as materialized (
    select saving_rows.*, session_id from saving_rows join scopes on scopes.id = scope_id where counts
),

calls as materialized (
    select key, session_id, kind, occurred_at, result_hash, result_bytes
    from action_rows join scopes on scopes.id = scope_id
    where counts and status is not null and kind in ('command', 'other')
        and occurred_at > (select min(occurred_at) from savings) - interval 1 hour
),

excerpts as materialized (
    select id as result_hash, regexp_extract_all(text, ' output .*?\b([0-9a-f]{12})\b', 1) as output_ids
    from texts where id in (select result_hash from calls)
),

-- A result ends with a note that names the output. Without its excerpt, the call is the
-- last command that the session began.
candidates as (
    select savings.key as saving_key, named.key as action_key, result_bytes, abs(epoch(savings.occurred_at - named.occurred_at)) as gap
    from savings
    join (select *, unnest(output_ids) as output_id from calls join excerpts using (result_hash)) as named using (output_id)
    union all
    select savings.key, commands.key, result_bytes, epoch(savings.occurred_at - commands.occurred_at)
    from savings
    asof join (from calls where kind = 'command') as commands
        on savings.session_id = commands.session_id and savings.occurred_at >= commands.occurred_at
    where result_hash not in (select result_hash from excerpts)
),

-- A result much smaller than what was passed on went through a pipe, which would have cut the original too.
matches as (
    select saving_key, action_key, gap, output_id, original_bytes, sent_bytes
    from candidates join savings on key = saving_key
    where gap < 3600 and result_bytes >= 0.9 * least(sent_bytes, 2000)
    qualify 1 = row_number() over (partition by saving_key order by gap, action_key)
)

select action_key, original_bytes, sent_bytes
from matches
qualify 1 = row_number() over (partition by action_key, output_id order by gap, saving_key)
