-- One row per session with selected tool calls. docs/sessions.md has the definitions.
-- A cost is null when none of its turns has a price.
with calls as (
    select
        session_id, count(status) as tool_calls, count(*) filter (status = 'failed') as failed_tool_calls,
        count(*) filter (kind in ('read', 'command') and status is not null and input_hash is not null) as repeatable_calls,
        count(*) filter (kind in ('read', 'command') and status is not null and input_hash is null) as uncompared_calls
    from selected_actions {{if not .some_places}}join scopes on scopes.id = scope_id{{end}}
    {{if .session}}where session_id = $session{{end}}
    group by session_id
),

repeats as (
    select session_id, count(*) as repeated_calls
    from (select session_id from stale_reads union all select session_id from reruns)
    group by session_id
),

first_changes as (
    select session_id, min(occurred_at) as changed_at, arg_min(turn_key, occurred_at) as changing_turn
    from action_rows join scopes on scopes.id = scope_id
    where counts and kind in ('edit', 'write') and status is distinct from 'failed'
    group by session_id
),

-- Each flag is null if the turn made no call of that sort.
outcomes as (
    select
        turn_key,
        bool_or(if(kind = 'command', status = 'failed', null)) as command_failed,
        bool_or(if(kind in ('edit', 'write'), status = 'failed', null)) as change_failed,
        bool_or(if(kind not in ('command', 'edit', 'write'), status = 'failed', null)) as other_failed
    from action_rows
    where counts and occurred_at >= $from and occurred_at < $to
    group by turn_key
),

-- A prompt ends any retry, as a success does.
steps as (
    select scope_id, occurred_at, position, turn_key, cost_usd, command_failed, change_failed, other_failed
    from selected_turns left join outcomes using (turn_key)
    where purpose = 'conversation' and not is_sum
    union all
    select scope_id, occurred_at, position, null, null, false, false, false
    from message_rows
    where counts and role = 'prompt' and occurred_at >= $from and occurred_at < $to
),

judged as (
    select
        session_id, turn_key, cost_usd, coalesce(command_failed, change_failed, other_failed) is not null as has_calls,
        occurred_at < changed_at and turn_key is distinct from changing_turn as is_onboarding,
        last_value(command_failed ignore nulls) over recent or last_value(change_failed ignore nulls) over recent
            or last_value(other_failed ignore nulls) over recent as is_retry
    from steps join scopes on scopes.id = scope_id left join first_changes using (session_id)
    {{if .session}}where session_id = $session{{end}}
    window recent as (partition by hash(session_id, agent_id) order by occurred_at, position rows between 5 preceding and 1 preceding)
),

costs as (
    select
        session_id, bool_or(has_calls) as is_traced,
        count(*) filter (is_onboarding) as onboarding_turns, (sum(cost_usd) filter (is_onboarding))::double as onboarding_cost_usd,
        count(*) filter (is_retry) as retry_turns, (sum(cost_usd) filter (is_retry))::double as retry_cost_usd
    from judged
    where turn_key is not null
    group by session_id
)

select calls.*, repeated_calls, changed_at is null as is_read_only, costs.* exclude (session_id)
from calls
left join repeats using (session_id)
left join first_changes using (session_id)
left join costs using (session_id)
where tool_calls > 0
