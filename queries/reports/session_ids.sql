-- One row per session whose id begins with $prefix, for the first $limit.
select distinct session_id
from scopes
where starts_with(session_id, $prefix)
order by session_id
limit $limit
