-- Drops the rows of {table} that came from earlier revisions of the incoming files.
-- Other copies of the events that are now gone are marked to be settled again, and
-- their sessions to have side calls derived again.
create or replace temp table retracted as
select key, scope_id from {table} where source_id in (select id from arrived);

delete from {table} where source_id in (select id from arrived);

update {table} set load = getvariable('load') where key in (select key from retracted anti join incoming using (key));

update scopes set load = getvariable('load') where id in (select scope_id from retracted);

drop table retracted
