-- Drops the skips from before a source's last whole pass, and those that a later pass met again.
delete from skips
using sources
where sources.id = skips.source_id and (
    skips.pass < sources.pass - sources.partial_passes
    or exists (
        from skips as later
        where later.source_id = skips.source_id and later.content_hash = skips.content_hash and later.pass > skips.pass
    )
)
