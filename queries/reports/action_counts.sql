-- One row per kind of filtered tool call, and with the switch by_day per local day and tool.
select
    {{if .by_day}}local_day(occurred_at)::varchar as day, tool,{{end}}
    kind::varchar as kind, count(*) as tool_calls, count(*) filter (status = 'failed') as failed_tool_calls
from filtered_actions
group by all
order by all
