-- One row per stored text whose id is in a list. Chosen by rowid, only the blocks near
-- these texts are read; chosen by id, all are.
create or replace temp macro texts_among(ids) as table
    select id, text from texts where rowid in (select rowid from texts where id in (select unnest(ids)))
