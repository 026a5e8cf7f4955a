-- One row per scope in which anything was said or done, with when.
select scope_id, min(occurred_at) as started_at, max(occurred_at) as ended_at
from (
    select scope_id, occurred_at from turn_rows where counts
    union all
    select scope_id, occurred_at from message_rows where counts
    union all
    select scope_id, occurred_at from action_rows where counts
)
group by scope_id
