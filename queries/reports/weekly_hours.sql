-- One row per tool, model and kind of cost in each local hour of the week, from 0 at
-- the start of Monday. The Unix epoch was 72 hours into its week.
select
    (epoch_ms(local_time(occurred_at)) // 3600000 % 168 + 168 + 72) % 168 as hour_of_week,
    tool, model, purpose = 'side' as is_side_call, is_recorded, price_caveat,
    sum(columns('^(turns|(input|cache_.*|output|reasoning)_tokens|web_searches)$'))::bigint,
    sum(cost_usd)::double as cost_usd
from selected_turns
group by all
