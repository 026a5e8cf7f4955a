-- One source per stretch of work. Some tools log a session in several places with no
-- ids in common, so their scopes rank the witnesses. A row stops counting once a better
-- witness has rows in its session, or has rows in no session, as a usage export does,
-- that span its time and are the same user's. Rows are never dropped, so this never has to be undone.
update {table}
set counts = false
where rowid in (
    with witnessed as (
        select
            {table}.rowid as row_id, counts, source_id, pass, occurred_at, tool, session_id, witness,
            coalesce(user_name, $user) as user_name, covers_from, covers_until
        from {table} left join imported_scopes using (scope_id) join scopes on scopes.id = scope_id
        where witness is not null
    ),

    best as (select tool, session_id, max(witness) as witness from witnessed group by tool, session_id),

    -- A file that is overwritten holds another export in each pass, and says nothing of
    -- the time between them. The margins take in the local records of the first and
    -- last rows, which are dated earlier, and by another clock, than the vendor's.
    -- An imported row says what its export covered.
    exports as (
        select
            tool, user_name, witness,
            min(coalesce(covers_from, occurred_at)) - interval 10 minute as first_at,
            max(coalesce(covers_until, occurred_at)) + interval 1 minute as last_at
        from witnessed
        where session_id is null
        group by tool, user_name, witness, source_id, pass, covers_from, covers_until
    )

    select row_id
    from witnessed join best using (tool, session_id)
    where counts and witnessed.witness < best.witness
    union all
    select row_id
    from witnessed join exports using (tool, user_name)
    where counts and witnessed.witness < exports.witness and occurred_at between first_at and last_at
)
