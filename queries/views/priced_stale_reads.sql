-- One row per stale read, with its tokens and cost as in action_costs.
-- Needs the switch with_parts.
select stale_reads.*, tokens, cost_usd
from stale_reads join action_costs using (key)
