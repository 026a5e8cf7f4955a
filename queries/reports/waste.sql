-- One row, with the totals of the stale reads. Needs the switch with_parts.
select
    count(*) as stale_reads, round(sum(tokens))::bigint as stale_tokens,
    if(count(*) = 0, 0, round(sum(cost_usd), 10)) as cost_usd
from priced_stale_reads
