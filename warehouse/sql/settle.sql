-- The one rule for events that are logged more than once, applied to the keys
-- that this load touched. The outcome does not depend on the order of loading.
--
-- A source's row for a key is the best of its latest pass. Of those, the
-- most complete counts, and it is credited to the scope and time of the original.
-- Where machines have the very same log, that is the one with the lowest id.
-- queries/spark/turns.sql says the same for Spark.
merge into {table} as stored
using (
    with contested as (
        select key
        from {table}
        where key in (select key from {table} where load = $load)
        group by key
        having count(*) > 1 or not bool_or(counts)
    ),

    sightings as (
        select
            {table}.rowid as row_id, key, source_id, counts, quality, position,
            {
                'distance': distance, 'occurred_at': occurred_at, 'origin_id': coalesce(origin_id, scope_id),
                'machine_id': coalesce(machine_id, (select machine_id from identity)), 'scope_id': scope_id
            } as credit,
            pass < max(pass) over (partition by key, source_id) as is_outdated
        from {table} semi join contested using (key) left join imported_scopes using (scope_id)
    ),

    ranked as (
        select
            *,
            row_number() over best_first as place,
            min(credit) filter (not is_outdated) over (partition by key) as original
        from sightings
        window best_first as (partition by key order by is_outdated, quality desc, credit, position, source_id, row_id desc)
    )

    select
        row_id, counts, place = 1 as wins, credit, original,
        place > min(place) over (partition by key, source_id) as is_superseded
    from ranked
) as verdict on stored.rowid = verdict.row_id
-- Deleting even one of its own rows would make the load write all of them twice.
when matched and is_superseded and stored.load < $load then delete
when matched and wins and credit <> original then update
    set counts = true, distance = original.distance, occurred_at = original.occurred_at, scope_id = original.scope_id
when matched and wins <> verdict.counts then update
    set counts = wins
