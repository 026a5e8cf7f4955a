-- One row per span of the traces that have had one end since ?1, in the order they began.
-- Only the attributes that are used are read: the others hold whole prompts.
select
    span_id, trace_id, coalesce(operation_name, ''), cast(start_time_ms as integer), cast(end_time_ms as integer), status_code = 2,
    coalesce(chat_session_id, ''), coalesce(agent_name, ''), coalesce(response_model, request_model, ''),
    coalesce(input_tokens, 0), coalesce(cached_tokens, 0), coalesce(output_tokens, 0), coalesce(reasoning_tokens, 0),
    coalesce(tool_name, ''), coalesce(tool_call_id, ''),
    coalesce((select value from span_attributes as a where a.span_id = s.span_id and key = 'copilot_chat.parent_chat_session_id'), ''),
    (select cast(value as integer) from span_attributes as a where a.span_id = s.span_id and key = 'gen_ai.usage.cache_creation.input_tokens'),
    coalesce((select cast(value as real) from span_attributes as a where a.span_id = s.span_id and key = 'copilot_chat.copilot_usage_nano_aiu'), 0),
    (
        select value from span_attributes as a
        where a.span_id = s.span_id and key = case operation_name
            when 'invoke_agent' then 'copilot_chat.user_request'
            when 'execute_tool' then 'gen_ai.tool.call.arguments'
        end
    ),
    coalesce((
        select value from span_attributes as a
        where a.span_id = s.span_id and key = case operation_name
            when 'chat' then 'gen_ai.output.messages'
            when 'execute_tool' then 'gen_ai.tool.call.result'
        end
    ), status_message)
from spans as s
where operation_name in ('invoke_agent', 'chat', 'execute_tool')
    and trace_id in (select trace_id from spans where end_time_ms >= ?1)
order by start_time_ms, span_id
