-- Undoes the pairings of the logged turns that this load may change, so that settling
-- sees the logs alone. pairings.sql then finds their calls without a turn.
merge into turn_rows as stored
using (
    select distinct key
    from turn_rows
    where load = $load or scope_id in (
        select id from scopes where witness is not null and session_id in (select session_id from scopes where load = $load)
    )
) as touched on stored.key = touched.key
when matched and seen_by = 'proxy' and purpose <> 'side' then delete
when matched and seen_by = 'logs' and purpose <> 'side' then update set counts = true, seen_by = null, call_key = null
