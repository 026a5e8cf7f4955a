-- One row per combination of the dimensions in $by that has any usage. Rows go by
-- the first dimension, in order of time or else of cost, and then likewise by the rest.
with grouped as (
    select
        if(list_contains($by, 'day'), day, null) as by_day,
        if(list_contains($by, 'week'), date_trunc('week', day), null) as by_week,
        if(list_contains($by, 'month'), date_trunc('month', day), null) as by_month,
        if(list_contains($by, 'model'), model, null) as by_model,
        if(list_contains($by, 'session'), session_id, null) as by_session,
        if(list_contains($by, 'project'), project, null) as by_project,
        if(list_contains($by, 'tool'), tool, null) as by_tool,
        if(list_contains($by, 'branch'), branch, null) as by_branch,
        if(list_contains($by, 'agent'), case
            when purpose = 'side' then 'side calls'
            when agent_id is null then 'main'
            else coalesce(agent_type, 'subagent')
        end, null) as by_agent,
        arg_min(if(list_contains($by, 'session'), project, null), occurred_at) as session_project,
        sum(turns)::bigint as turns,
        sum(columns('^(input|cache_.*|output|reasoning)_tokens$|^web_searches$'))::bigint,
        sum(cost_usd)::double as total_usd,
        coalesce(sum(cost_usd) filter (purpose = 'side'), 0)::double as side_call_cost_usd,
        coalesce(sum(cost_usd) filter (price_caveat is not null), 0)::double as estimated_cost_usd,
        coalesce(sum(prompt_tokens + output_tokens) filter (cost_usd is null), 0)::bigint as unpriced_tokens,
        list(distinct model) filter (cost_usd is null) as unpriced_models,
        list(distinct model || ': ' || price_caveat) filter (price_caveat is not null) as caveats
    from selected_turns left join agent_facts using (agent_id)
    group by all
)

select
    list_transform($by, lambda dimension: coalesce(case dimension
        when 'day' then strftime(by_day, '%Y-%m-%d')
        when 'week' then strftime(by_week, '%Y-%m-%d')
        when 'month' then strftime(by_month, '%Y-%m')
        when 'model' then by_model
        when 'session' then by_session
        when 'project' then by_project
        when 'tool' then by_tool
        when 'branch' then by_branch
        when 'agent' then by_agent
    end, '(none)')) as keys,
    total_usd as cost_usd,
    columns(lambda name: not starts_with(name, 'by_') and name <> 'total_usd')
from grouped
order by
    if($by[1] in ('day', 'week', 'month'), keys[1], ''),
    round(sum(total_usd) over (partition by keys[1]), 8) desc, keys[1],
    by_month, by_week, by_day, total_usd desc, keys
