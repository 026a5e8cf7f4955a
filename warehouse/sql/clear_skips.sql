-- Drops the skips of earlier passes.
delete from skips
using sources
where sources.id = skips.source_id and skips.pass < sources.pass
