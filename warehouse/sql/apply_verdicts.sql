-- Makes the changes to {table} that settle.sql has decided on.
merge into {table} as stored
using (from verdicts where table_name = '{table}') as verdict on stored.rowid = verdict.row_id
when matched and is_dropped then delete
when matched and is_recredited then update
    set counts = true, distance = verdict.distance, occurred_at = verdict.occurred_at, scope_id = verdict.scope_id
when matched then update
    set counts = wins
