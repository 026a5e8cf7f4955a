-- One row per billed call, or per stretch of side calls. This is the only place
-- where tokens become dollars. cost_usd is null when it is unknown, and a decimal,
-- so that a sum is the same in whatever order it is added up.
select
    key as turn_key, scope_id, source_id, position, occurred_at, response_id,
    model, tier, region, purpose, is_sum, is_recorded,
    (purpose <> 'side')::bigint as turns,
    input_tokens, cache_read_tokens, cache_write_5m_tokens, cache_write_1h_tokens, output_tokens, reasoning_tokens, web_searches,
    input_tokens + cache_read_tokens + cache_write_5m_tokens + cache_write_1h_tokens as prompt_tokens,

    -- Only one call's prompt can be long, never a sum of calls.
    coalesce(prompt_tokens > long_above_tokens and not is_sum, false) as is_long_context,
    logged_usd > 0 and (input is null or estimated is not null) as is_tool_priced,
    case when is_tool_priced then 'the cost is the tool''s own figure' else coalesce(estimated, caveat) end as price_caveat,

    -- What the call's rates are scaled by: 0 for a free refusal, less than 1 off-peak.
    case
        when is_refusal and output_tokens = 0 and refusals_free then 0
        when peak_hours = 0 or (isodow(occurred_at) <= 5 and (peak_hours >> hour(occurred_at)) & 1 = 1) then 1
        else off_peak_factor
    end / 1e6 as scale,

    try_cast(case
        when is_tool_priced then logged_usd
        else web_searches * search_usd + scale * case
            when is_long_context then
                input_tokens * long_input + cache_read_tokens * long_cache_read + output_tokens * long_output
                + cache_write_5m_tokens * long_cache_write_5m + cache_write_1h_tokens * long_cache_write_1h
            else
                input_tokens * input + cache_read_tokens * cache_read + output_tokens * output
                + cache_write_5m_tokens * cache_write_5m + cache_write_1h_tokens * cache_write_1h
        end
    end as decimal(18, 10)) as cost_usd
from turn_rows
join rates using (tariff_id)
where counts and occurred_at >= valid_from and occurred_at < valid_until
