-- A name as a dataset may hold it: of bounded length, and only its last element if it is
-- a path, as a local model's name or a session's id can be.
create or replace temp macro without_path(name) as
    left(regexp_replace(name, '^(.*[:=\s/])?([/\\~]|\.+[/\\]|[A-Za-z]:[/\\])(.*[/\\])?', ''), 200)
