-- One row per selected turn, with its place and local day.
select *, local_day(occurred_at) as day
from priced_turns join selected_places using (scope_id)
where in_period(occurred_at) and ($models is null or list_contains($models, model))
