-- One row per model, tier and region in the store, with when it was used.
select model, tier, region, min(occurred_at) as first_at, max(occurred_at) as last_at
from turn_rows
group by model, tier, region
