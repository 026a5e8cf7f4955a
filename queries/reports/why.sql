-- One row per cause and item: the dearest $limit items of each cause, with the totals
-- of the whole cause.
select
    cause, item as key, calls, tokens, round(resent_usd, 10) as resent_usd, round(cost_usd, 10) as cost_usd,
    (sum(calls) over cause)::bigint as all_calls, (sum(tokens) over cause)::bigint as all_tokens,
    round(sum(resent_usd) over cause, 10) as all_resent_usd, round(sum(cost_usd) over cause, 10) as all_cost_usd
from charges
window cause as (partition by cause)
qualify row_number() over (partition by cause order by round(cost_usd, 10) desc, item) <= $limit
order by all_cost_usd desc, cause, cost_usd desc, key
