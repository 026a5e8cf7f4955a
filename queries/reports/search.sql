-- One row per distinct text that matches all $patterns, for the best $limit, at its latest
-- occurrence. The patterns are the query's terms, quoted in Go. The switch terms numbers them.
-- docs/sessions.md explains the ranking.
with commands as not materialized (
    select *, if(kind = 'command', target, detail) as command
    from selected_actions
    where kind in ('command', 'read')
),

matching as (
    select
        id,
        (0 {{range .terms}} + regexp_matches(text, $whole_words[{{.}}])::int{{end}}) * 2 / len($patterns)
            {{if gt (len .terms) 1}} + regexp_matches(text, $phrase)::int * 2{{end}}
            + 200 / (200 + strlen(text)) as fit
    from (
        select id, text from texts {{if not .in_texts}}where false{{end}}
        {{if .in_commands}}union all select hash(command), command from (select distinct command from commands){{end}}
    )
    where true {{range .terms}} and regexp_matches(text, $patterns[{{.}}]){{end}}
),

occurrences as (
    select text_hash as id, role::varchar as found_in, key, scope_id, occurred_at
    from message_rows
    where counts and list_contains($roles, role::varchar) and occurred_at >= $from and occurred_at < $to
        {{if .some_places}}and scope_id in (select scope_id from selected_places){{end}}
        {{if .models}}and scope_id in (select scope_id from selected_turns){{end}}
    {{if .in_outputs}}union all select result_hash, 'output', key, scope_id, occurred_at from selected_actions{{end}}
    {{if .in_commands}}union all select hash(command), 'command', key, scope_id, occurred_at from commands{{end}}
),

hits as materialized (
    select *, fit + case found_in when 'prompt' then 1.5 when 'reply' then 1 when 'command' then 0.5 else 0 end as relevance
    from occurrences join matching using (id)
    {{if .session}}where scope_id in (select id from scopes where session_id = $session){{end}}
),

best as (
    select id, max(relevance) as relevance, max(occurred_at) as last_at, count(*) as count, count(*) over () as all_texts
    from hits
    group by id
    order by relevance desc, last_at desc, id
    limit $limit
),

latest as (
    select distinct on (id) id, best.relevance, count, all_texts, found_in, key, scope_id, occurred_at
    from best join hits using (id)
    order by hits.relevance desc, occurred_at desc, key
)

select
    found_in, latest.occurred_at, tool, project, session_id, agent_id, call_id, name, target, status::varchar as status,
    count, all_texts, round(relevance, 3) as relevance,
    case when found_in <> 'command' then text when kind = 'command' then target else detail end as text
from latest
join places using (scope_id)
left join texts using (id)
left join (select key, call_id, name, kind, target, detail, status from action_rows where counts) using (key)
order by latest.relevance desc, latest.occurred_at desc, id
