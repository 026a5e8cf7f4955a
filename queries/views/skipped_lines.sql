-- One row per log line that could not be used. Copies of a file add none.
select tool, path, line, reason
from skips join sources on sources.id = skips.source_id
qualify row_number() over (partition by content_hash order by sources.load desc, path) = 1
