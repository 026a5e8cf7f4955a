-- One row per team, project and day in the zone ${zone}. Run turns.sql first.
-- cost_usd leaves out the turns whose cost is unknown, and is null if all are.
select
    coalesce(team, '(none)') as team,
    coalesce(project, '(none)') as project,
    to_date(convert_timezone('UTC', '${zone}', occurred_at)) as day,
    sum(turns) as turns,
    sum(input_tokens + cache_read_tokens + cache_write_5m_tokens + cache_write_1h_tokens + output_tokens) as tokens,
    sum(cost_usd) as cost_usd,
    count_if(cost_usd is null) as unknown_costs
from turns
group by all
order by team, project, day;
