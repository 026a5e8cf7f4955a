-- One row per stored text among $hashes, with its first $length characters.
select id, left(text, $length) as text
from texts
where rowid in (select rowid from texts where id in (select unnest($hashes))) -- as in session_names.sql
