-- One row per tool call with a result, with the tokens that it added to the context and
-- what they cost in the selected turns. cost_usd is null when it is unknown, and tokens
-- is then the estimate. Needs the switch with_parts.
select
    key, turn_key, scope_id, occurred_at, name, kind, target,
    result_size * coalesce(result_scale, 1) as tokens,
    if(is_priced, tokens * result_token_usd, null) as cost_usd
from tool_results left join context_turns using (turn_key)
