-- One row per turn that a cause, or one of its items, is charged to: the dearest $limit.
select
    turn_key::varchar as turn_key, occurred_at, tool, session_id, agent_id, project, model,
    sum(calls)::bigint as calls, sum(tokens)::bigint as tokens,
    round(sum(resent_usd), 10) as resent_usd, round(sum(charges.cost_usd), 10) as cost_usd
from charges
join priced_turns using (turn_key)
join places using (scope_id)
where cause = $cause {{if .item}}and item = $item{{end}}
group by all
order by cost_usd desc, occurred_at, turn_key
limit $limit
