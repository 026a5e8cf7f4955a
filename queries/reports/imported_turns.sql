-- One row per turn that came from a usage export of $exporter's, between two times.
select occurred_at, model, input_tokens, cache_read_tokens, cache_write_5m_tokens, output_tokens
from turn_rows
join scopes on scopes.id = scope_id
join tariffs on tariffs.id = tariff_id
where counts and tool = $exporter and session_id is null and epoch(occurred_at) between $first_second and $last_second
order by all
