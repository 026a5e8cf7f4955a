-- One row per cause and item, and with the switch by_turn per turn as well. The rows add
-- up to the cost of the selected turns. A token's whole cost is charged to the turn that
-- brought it in. The switches by_tool and by_file regroup tool results under the causes
-- tool and file. docs/why.md defines the causes. Needs the switch with_parts.
with ledger as materialized (select * from context_turns),

context_sums as (
    select
        {{if .by_turn}}turn_key,{{end}} miss_reason, if(is_subagent, 'subagents', 'main thread') as agent,
        thread in (select thread from session_rows join threads using (scope_id) where forked_from is not null) as is_fork,
        sum(rebuild_usd) as rebuild, sum(opening_tokens * token_usd) as opening, sum(summary_tokens * token_usd) as summary,
        sum(reply_tokens * token_usd) as replies, sum(typed_tokens * token_usd) as typed,
        sum(injected_tokens * token_usd) as injected, sum(unlogged_tokens * token_usd) as unlogged
    from ledger
    group by all
),

call_sums as (
    select
        {{if .by_turn}}turn_key,{{end}} model, purpose::varchar as purpose, is_tool_priced, is_context and session_id is not null as is_traced,
        sum(output_usd) as output, sum(cached_usd + uncached_usd) as prompt, sum(surcharge_usd) as surcharge,
        sum(search_fees_usd) as search_fees, sum(cost_usd)::double as cost
    from selected_turns
    {{if .session}}where session_id = $session{{end}}
    group by all
),

result_sums as (
    select
        {{if .by_turn}}turn_key,{{end}} kind::varchar as kind, name, if(kind in ('search', 'web', 'spawn'), null, target) as target,
        count(*) as calls, sum(result_size * result_scale) as tokens,
        sum(result_size * result_scale * result_resent_token_usd) as resent_usd,
        sum(result_size * result_scale * result_token_usd) as cost_usd
    from tool_results join ledger using (turn_key)
    where result_token_usd > 0
    group by all
),

parts as (
    select
        {{if .by_turn}}turn_key,{{end}}
        unnest(['cache_rebuilds', if(is_fork, 'inherited_history', 'fixed_prompt'), 'compaction', 'earlier_replies', 'user_prompts', 'injected_context', 'unattributed']) as cause,
        unnest([miss_reason, agent, 'summaries sent again', agent, agent, agent, 'context that is not in the log']) as item,
        unnest([rebuild, opening, summary, replies, typed, injected, unlogged]) as cost_usd
    from context_sums
    union all by name
    select
        {{if .by_turn}}turn_key,{{end}}
        unnest(case
            when purpose = 'conversation' then ['long_context', 'search_fees', 'output', 'unattributed']
            when purpose = 'compaction' then ['long_context', 'search_fees', 'compaction']
            else ['long_context', 'search_fees', 'side_calls']
        end) as cause,
        unnest(case
            when purpose = 'conversation' then [model, model, model, 'calls known only as totals']
            else [model, model, if(purpose = 'compaction', 'calls that summarise', model)]
        end) as item,
        unnest(case
            when purpose = 'conversation' then [surcharge, search_fees, output, case when is_tool_priced then cost when not is_traced then prompt end]
            else [surcharge, search_fees, if(is_tool_priced, cost, prompt + output)]
        end) as cost_usd
    from call_sums
    union all by name
    select
        {{if .by_turn}}turn_key,{{end}} calls, tokens, resent_usd, cost_usd,
        {{if .by_tool}}'tool' as cause, coalesce(name, kind) as item{{else}}
        case kind
            when 'read' then {{if .by_file}}'file'{{else}}'file_reads'{{end}}
            when 'edit' then {{if .by_file}}'file'{{else}}'file_changes'{{end}}
            when 'write' then {{if .by_file}}'file'{{else}}'file_changes'{{end}}
            when 'command' then 'commands' when 'search' then 'searches' when 'spawn' then 'subagent_reports'
            when 'other' then 'other_tools' else kind
        end as cause,
        coalesce(nullif(case kind
            -- The program, with its subcommand if it has those, after any cd and variables.
            when 'command' then regexp_extract(
                target,
                '^(?:\s|#[^\n]*\n|\(|(?:cd|export|source) [^;&\n]*(?:&&|;|\n)|\w+=\S* |timeout \S+ |sudo |time )*'
                || '((?:(?:git|go|cargo|npm|npx|pnpm|yarn|bun|uv|pip|make|docker|kubectl|gh|dotnet|mvn|gradle|python3? -m)(?: run)? [a-z][\w:-]*)|[^\s;&|]+)', 1)
            when 'mcp' then split_part(target, '/', 1)
            when 'other' then concat_ws(' ', name, target)
            else target
        end, ''), name, kind) as item
        {{end}}
    from result_sums
)

select
    {{if .by_turn}}turn_key,{{end}} cause, item,
    sum(calls)::bigint as calls, round(sum(tokens))::bigint as tokens, sum(resent_usd) as resent_usd, sum(cost_usd) as cost_usd
from parts
where cost_usd > 1e-12 -- less is rounding
group by all
