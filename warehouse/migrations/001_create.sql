-- Keys and ids of type ubigint are 64-bit hashes. Times are UTC.
-- There are no primary keys or indexes: they would make a load 2.5 times as dear.
-- Every row has the number of the load (transaction) that wrote it.

create table observer_schema (version integer not null);

-- One row per log file ever read, with the cursor that says how far.
create table sources (
    id ubigint not null,
    load integer not null,
    path varchar,
    tool varchar,
    size_bytes bigint,
    modified_ns bigint,
    adapter_version bigint,
    pass integer,
    offset_bytes bigint,
    lines bigint,
    fingerprint ubigint,
    state blob
);

-- One row per line that could not be used, in the latest pass over its source.
create table skips (
    source_id ubigint not null,
    pass integer not null,
    line bigint,
    content_hash ubigint,
    reason varchar
);

-- One row per working folder, with the project that it is part of.
create table folders (
    id ubigint not null,
    load integer not null,
    folder varchar,
    project varchar,
    is_in_repo boolean,
    remote varchar
);

-- One row per combination of tool, session, agent, folder and branch.
create table scopes (
    id ubigint not null,
    load integer not null,
    tool varchar,
    session_id varchar,
    agent_id varchar,
    folder_id ubigint,
    branch varchar
);

-- One row per distinct prompt, reply or output, scrubbed and cut to size.
create table texts (
    id ubigint not null,
    load integer not null,
    text varchar using compression uncompressed
);

-- The tables below hold events: one row per source and event. They begin with
-- the same columns, by which sql/settle.sql picks the row that counts.
--
--   key        the real event, equal in all its copies
--   counts     whether this is the row that counts for its key
--   quality    how complete the row is
--   distance   how far from the original: 0 main thread, 1 subagent, +2 if a known copy
--   position   where in the source

create table turn_rows (
    key ubigint not null, load integer not null, source_id ubigint not null, pass integer not null,
    counts boolean not null, quality bigint not null, distance integer not null,
    scope_id ubigint not null, occurred_at timestamp not null, position bigint not null,

    response_id varchar using compression uncompressed,
    model varchar,
    billed_as varchar,
    tier varchar,
    region varchar,
    purpose varchar,
    input_tokens bigint,
    cache_read_tokens bigint,
    cache_write_5m_tokens bigint,
    cache_write_1h_tokens bigint,
    output_tokens bigint,
    reasoning_tokens bigint,
    web_searches bigint,
    is_refusal boolean
);

-- A row per model in each reading of a session's running total.
create table bill_rows (
    key ubigint not null, load integer not null, source_id ubigint not null, pass integer not null,
    counts boolean not null, quality bigint not null, distance integer not null,
    scope_id ubigint not null, occurred_at timestamp not null, position bigint not null,

    reading_key ubigint,
    taken_at timestamp,
    fork_parent varchar,
    fork_copied_to timestamp,
    fork_own_work_at timestamp,
    model varchar,
    input_tokens bigint,
    cache_read_tokens bigint,
    cache_write_5m_tokens bigint,
    cache_write_1h_tokens bigint,
    output_tokens bigint,
    reasoning_tokens bigint,
    web_searches bigint
);

create table action_rows (
    key ubigint not null, load integer not null, source_id ubigint not null, pass integer not null,
    counts boolean not null, quality bigint not null, distance integer not null,
    scope_id ubigint not null, occurred_at timestamp not null, position bigint not null,

    call_id varchar using compression uncompressed,
    turn_key ubigint,
    name varchar,
    kind varchar,
    target varchar,
    more_targets varchar[],
    detail varchar,
    first_line bigint,
    last_line bigint,
    input_hash ubigint,
    status varchar,
    exit_code bigint,
    duration_ms bigint,
    result_position bigint,
    result_hash ubigint,
    result_bytes bigint
);

create table message_rows (
    key ubigint not null, load integer not null, source_id ubigint not null, pass integer not null,
    counts boolean not null, quality bigint not null, distance integer not null,
    scope_id ubigint not null, occurred_at timestamp not null, position bigint not null,

    turn_key ubigint,
    role varchar,
    text_hash ubigint,
    text_bytes bigint
);

create table marker_rows (
    key ubigint not null, load integer not null, source_id ubigint not null, pass integer not null,
    counts boolean not null, quality bigint not null, distance integer not null,
    scope_id ubigint not null, occurred_at timestamp not null, position bigint not null,

    kind varchar,
    label varchar,
    detail varchar,
    context_tokens bigint,
    used_percent double,
    window_minutes bigint,
    resets_at timestamp
);

-- Facts about sessions and subagents come piecemeal; a null is "not said here".
create table session_rows (
    key ubigint not null, load integer not null, source_id ubigint not null, pass integer not null,
    counts boolean not null, quality bigint not null, distance integer not null,
    scope_id ubigint not null, occurred_at timestamp not null, position bigint not null,

    title varchar,
    tool_version varchar,
    forked_from varchar
);

create table agent_rows (
    key ubigint not null, load integer not null, source_id ubigint not null, pass integer not null,
    counts boolean not null, quality bigint not null, distance integer not null,
    scope_id ubigint not null, occurred_at timestamp not null, position bigint not null,

    agent_id varchar,
    parent_agent_id varchar,
    call_id varchar,
    agent_type varchar,
    description varchar
);
