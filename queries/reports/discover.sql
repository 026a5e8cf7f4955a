-- One row per kind of finding and file or command: the dearest $limit of each kind,
-- with the totals of the whole kind.
with findings as (
    select 'stale_read' as finding, key, session_id, target, null::varchar[] as tools from stale_reads
    union all
    select 'rerun', key, session_id, target, null from reruns
    union all
    select 'handover', key, session_id, target, [earlier_tool, tool] from handovers
),

targets as (
    select
        finding, target as key, count(*) as count, count(distinct session_id) as sessions,
        coalesce(round(sum(tokens)), 0)::bigint as tokens, round(sum(cost_usd), 10) as cost_usd,
        count(*) - count(cost_usd) as uncosted, list_sort(list_distinct(flatten(list(tools) filter (tools is not null)))) as tools
    from findings left join (select key, tokens, cost_usd from action_costs) using (key)
    group by finding, target
)

select
    * exclude (uncosted),
    count(*) over kind as all_keys, (sum(count) over kind)::bigint as all_count, (sum(uncosted) over kind)::bigint as all_uncosted,
    (sum(tokens) over kind)::bigint as all_tokens, round(sum(cost_usd) over kind, 10) as all_cost_usd
from targets
window kind as (partition by finding)
qualify row_number() over (partition by finding order by cost_usd desc nulls last, tokens desc, key) <= $limit
order by finding, cost_usd desc nulls last, tokens desc, key
