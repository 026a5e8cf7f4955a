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
        scope_id, occurred_at, position, turn_key, model, prompt_tokens, output_tokens, cache_read_tokens,
        cache_write_1h_tokens > 0 as caches_an_hour, coalesce(result_size, 0) as result_size,
        cost_usd is not null and not is_tool_priced as is_priced,
        (occurred_at >= $from
            {{if .models}}and list_contains($models, model){{end}}
            {{if .project}}and scope_id in (select scope_id from selected_places){{end}}
        )::int as weight,
        weight * coalesce(cached_token_usd, 0) as cached_token_usd, weight * coalesce(uncached_usd, 0) as uncached_usd
    from priced_turns left join results using (turn_key)
    where is_context and occurred_at < $to
    union all by name
    select
        scope_id, occurred_at, position,
        if(role = 'prompt', text_bytes / 4 + 10, 0) as typed_size, if(role = 'context', text_bytes / 4 + 10, 0) as injected_size
    from message_rows
    where counts and role <> 'reply'
    union all by name
    select scope_id, occurred_at, position, 1 as compactions
    from marker_rows
    where counts and kind = 'compaction'
),

turns_in_order as (
    select
        thread, turn_key, occurred_at, prompt_tokens, cache_read_tokens, cached_token_usd, uncached_usd, is_priced,
        agent_id is not null as is_subagent,
        row_number() over log as step,
        lag(prompt_tokens ignore nulls) over log as last_prompt_tokens,
        lag(output_tokens ignore nulls) over log as reply_size,
        lag(result_size ignore nulls) over log as result_size,
        sum(typed_size) over log as typed_so_far,
        sum(injected_size) over log as injected_so_far,
        max(if(compactions = 1, occurred_at, null)) over log as compacted_at,
        lag(if(turn_key is null, null, occurred_at) ignore nulls) over log as last_at,

        -- A prompt that halves was cut down, whether or not the log says so.
        coalesce(compacted_at > last_at or prompt_tokens * 2 < last_prompt_tokens, false) as is_compacted,
        case
            when is_compacted then 'compaction'
            when model <> lag(model ignore nulls) over log then 'model switch'
            when epoch_ms(occurred_at) - epoch_ms(last_at) > if(caches_an_hour, 60, 5) * 60000 then 'idle expiry'
            else 'other misses'
        end::enum('compaction', 'model switch', 'idle expiry', 'other misses') as miss_reason
    from events join threads using (scope_id)
    window log as (partition by thread order by occurred_at, position, turn_key rows unbounded preceding)
    qualify turn_key is not null
)

select
    thread, step, turn_key, is_subagent, is_priced, is_compacted, miss_reason,
    prompt_tokens, cache_read_tokens, cached_token_usd, uncached_usd, reply_size, result_size,
    last_at is null as is_first,
    if(is_first or is_compacted, prompt_tokens, greatest(prompt_tokens - last_prompt_tokens, 0)) as growth,
    coalesce(typed_so_far, 0) - coalesce(lag(typed_so_far) over log, 0) as typed_size,
    coalesce(injected_so_far, 0) - coalesce(lag(injected_so_far) over log, 0) as injected_size,
    first(greatest(prompt_tokens - coalesce(typed_so_far, 0) - coalesce(injected_so_far, 0), 0)) over log as opening_tokens,
    max(if(is_first or is_compacted, step, 0)) over log as stretch
from turns_in_order
window log as (partition by thread order by step rows unbounded preceding)
