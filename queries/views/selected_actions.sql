-- One row per selected tool call, with its place. A model selects the calls it asked for.
select action_rows.*, selected_places.* exclude (scope_id)
from action_rows join selected_places using (scope_id)
where counts and in_period(occurred_at)
    and ($models is null or turn_key in (select key from turn_rows where list_contains($models, model)))
