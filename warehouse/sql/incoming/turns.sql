purpose enum ('conversation', 'compaction', 'advisor', 'helper', 'side') not null,
response_id varchar check (strlen(response_id) <= 1024),
is_refusal boolean not null,
is_unlogged boolean not null,
logged_usd double not null check (logged_usd between 0 and 1e6),
cost_usd decimal(18, 10)
