-- One row per kind of text in the schema {table}, with how much there is.
select 1 as place, 'messages and outputs' as kind, count(text), coalesce(sum(strlen(text)), 0)::bigint from {table}.texts
union all
select 2, 'commands and arguments', count(target) + count(detail), coalesce(sum(strlen(concat(target, detail))), 0)::bigint from {table}.action_rows
union all
select 3, 'session titles', count(title), coalesce(sum(strlen(title)), 0)::bigint from {table}.session_rows
union all
select 4, 'subagent descriptions', count(description), coalesce(sum(strlen(description)), 0)::bigint from {table}.agent_rows
union all
select 5, 'API error messages', count(detail), coalesce(sum(strlen(detail)), 0)::bigint from {table}.marker_rows
union all
select 6, 'summaries', count(text), coalesce(sum(strlen(text)), 0)::bigint from {table}.summaries
order by place
