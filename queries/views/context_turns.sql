-- One row per turn of a thread, with the tokens that entered its prompt, by origin, and
-- what one of them cost in all the selected turns that sent it. Those costs and
-- rebuild_usd add up to the selected turns' cached_usd and uncached_usd.
-- docs/why.md gives the rules. Needs the switch with_parts.
--
-- A chain of aliases in one select is planned by pasting them in, hence the short steps.
with known as (
    select
        *,
        typed_size + injected_size + result_size as text_size,
        if(is_first or is_compacted, 0, reply_size * least(growth / greatest(reply_size + text_size, 1), 1)) as reply_tokens,
        if(is_first or is_compacted, least(fixed_size, growth), 0) as opening_tokens,

        -- Old tokens pay the cached rate. What they paid beyond it is a rebuild.
        if(is_compacted, prompt_tokens, prompt_tokens - growth) as old_tokens,
        greatest(old_tokens - cache_read_tokens, 0)
            * greatest(uncached_usd / greatest(prompt_tokens - cache_read_tokens, 1) - cached_token_usd, 0) as rebuild_usd
    from context_steps
),

remaining as (
    select
        *,
        if(is_compacted, growth - opening_tokens, 0) as summary_tokens,
        if(is_compacted, 0, growth - reply_tokens - opening_tokens) as text_growth,
        cache_read_tokens * cached_token_usd + uncached_usd - rebuild_usd as prompt_usd,
        case when growth = 0 then prompt_usd when is_compacted then 0 else least(old_tokens * cached_token_usd, prompt_usd) end as old_usd
    from known
),

rated as (
    select
        *,
        -- The growth is measured, and is shared by size. Text gets at most twice its estimate.
        if(text_size > 0, least(text_growth / text_size, 2), 0) as text_scale,
        (prompt_usd - old_usd) / greatest(growth, 1) as first_token_usd,

        -- When a prompt shrinks, the log does not say what left, so all that entered shares its cost.
        old_usd / greatest(sum(growth::double) over (partition by thread, stretch order by step rows unbounded preceding) - growth, 1) as old_token_usd
    from remaining
)

select
    thread, turn_key, is_subagent, is_priced, miss_reason, rebuild_usd, opening_tokens, summary_tokens, reply_tokens,
    typed_size * text_scale as typed_tokens,
    injected_size * text_scale as injected_tokens,
    text_growth - text_size * text_scale as unlogged_tokens,
    sum(old_token_usd) over later - old_token_usd as resent_token_usd,
    first_token_usd + resent_token_usd as token_usd,

    -- The results of a turn's tool calls enter the next turn.
    lag(text_scale, 1, 0) over later as result_scale,
    greatest(resent_token_usd - lag(old_token_usd, 1, 0) over later, 0) as result_resent_token_usd,
    lag(first_token_usd, 1, 0) over later + result_resent_token_usd as result_token_usd
from rated
window later as (partition by thread, stretch order by step desc rows unbounded preceding)
