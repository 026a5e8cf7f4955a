reading_key ubigint not null, taken_at timestamp not null,
fork_parent varchar check (strlen(fork_parent) <= 1024), fork_copied_to timestamp, fork_own_work_at timestamp
