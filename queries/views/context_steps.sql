-- One row per turn of a thread, with how its prompt differs from the one before.
-- Sizes of text are estimates, as in tool_results. Needs the switch with_parts.
with results as (
    select turn_key, sum(result_size) as result_size
    from tool_results
    where scope_id in (select scope_id from threads)
    group by turn_key
),

events as (
    select
        scope_id, occurred_at, position, turn_key, hash(model) as model_id, prompt_tokens, output_tokens, cache_read_tokens,
        cache_write_1h_tokens > 0 as caches_an_hour, cost_usd is not null and not is_tool_priced as is_priced,
        occurred_at >= $from
            {{if .models}}and list_contains($models, model){{end}}
            {{if .project}}and scope_id in (select scope_id from selected_places){{end}}
        as is_selected,
        cached_token_usd, uncached_usd
    from priced_turns
    where is_context and occurred_at < $to
    union all by name
    select
        scope_id, occurred_at, position,
        if(role = 'prompt', text_bytes / 4 + 10, 0) as typed_size, if(role = 'context', text_bytes / 4 + 10, 0) as injected_size
    from message_rows
    where counts and role <> 'reply'
    union all by name
    select scope_id, occurred_at, position, occurred_at as compaction_at
    from marker_rows
    where counts and kind = 'compaction'
),

logged as (
    select
        *,
        row_number() over log as step,
        lag(prompt_tokens ignore nulls) over log as last_prompt_tokens,
        last_value(compaction_at ignore nulls) over log as compacted_at,
        lag(if(turn_key is null, null, occurred_at) ignore nulls) over log as last_at,
        sum(typed_size) over log as typed_so_far,
        sum(injected_size) over log as injected_so_far
    from events join threads using (scope_id)
    window log as (partition by thread order by occurred_at, position, turn_key rows unbounded preceding)
),

turns_in_order as (
    select
        thread, step, turn_key, model_id, prompt_tokens, output_tokens, cache_read_tokens, is_priced, result_size,
        agent_id is not null as is_subagent,
        if(is_selected and is_priced, cached_token_usd, 0) as cached_token_usd,
        if(is_selected and is_priced, uncached_usd, 0) as uncached_usd,
        coalesce(typed_so_far, 0) as typed_so_far,
        coalesce(injected_so_far, 0) as injected_so_far,
        last_at is null as is_first,
        epoch_ms(occurred_at) - epoch_ms(last_at) > if(caches_an_hour, 60, 5) * 60000 as was_idle,

        -- A prompt that halves was cut down, whether or not the log says so.
        coalesce(compacted_at > last_at or prompt_tokens * 2 < last_prompt_tokens, false) as is_compacted,
        if(is_first or is_compacted, prompt_tokens, greatest(prompt_tokens - last_prompt_tokens, 0)) as growth
    from logged left join results using (turn_key)
    where turn_key is not null
)

select
    thread, step, turn_key, is_subagent, is_priced, is_first, is_compacted,
    prompt_tokens, growth, cache_read_tokens, cached_token_usd, uncached_usd,
    case
        when is_compacted then 'compaction'
        when model_id <> lag(model_id) over log then 'model switch'
        when was_idle then 'idle expiry'
        else 'other misses'
    end as miss_reason,
    lag(output_tokens, 1, 0) over log as reply_size,
    coalesce(lag(result_size) over log, 0) as result_size,
    typed_so_far - lag(typed_so_far, 1, 0) over log as typed_size,
    injected_so_far - lag(injected_so_far, 1, 0) over log as injected_size,
    first_value(greatest(prompt_tokens - typed_so_far - injected_so_far, 0)) over log as fixed_size,
    last_value(if(is_first or is_compacted, step, null) ignore nulls) over log as stretch
from turns_in_order
window log as (partition by thread order by step rows unbounded preceding)
