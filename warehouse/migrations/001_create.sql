-- Keys and ids of type ubigint are 64-bit hashes. Times are UTC.
-- There are no primary keys or indexes: they would make a load 2.5 times as dear.
-- Large tables name their compression, which spares a load the search for the best. So does
-- text that most commits add to: a dictionary for it would be built anew each time.
-- Every row has the number of the load (transaction) that wrote it.

create table observer_schema (version integer not null);

-- One row, with what tells this machine from others in a dataset.
create table identity (
    machine_id ubigint not null,
    host varchar, -- as of the first export
    revision integer not null -- of the last export
);
insert into identity values (hash(uuid()), null, 0);

-- One row per log file ever read, with the cursor that says how far. A row with no
-- tool is a month of another machine's table, and its pass the revision imported.
create table sources (
    id ubigint not null,
    load integer not null,
    path varchar using compression uncompressed,
    tool varchar using compression uncompressed,
    size_bytes bigint,
    modified_ns bigint,
    adapter_version bigint,
    companions bigint,
    pass integer,
    partial_passes integer,
    offset_bytes bigint,
    lines bigint,
    fingerprint ubigint,
    state blob using compression uncompressed
);

-- One row per line that could not be used, since its source was last read from the start.
create table skips (
    source_id ubigint not null,
    pass integer not null,
    line bigint,
    content_hash ubigint,
    reason varchar
);

-- One row per working folder, with the project that it is part of. A row with
-- no folder is an imported project.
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
    tool varchar using compression uncompressed,
    session_id varchar using compression uncompressed,
    agent_id varchar using compression uncompressed,
    folder_id ubigint,
    branch varchar using compression uncompressed,
    witness integer -- see sql/outrank.sql
);

-- One row per scope that is another machine's.
create table imported_scopes (
    scope_id ubigint not null,
    origin_id ubigint not null, -- its id on that machine
    machine_id ubigint not null,
    revision integer not null,
    team varchar,
    user_name varchar not null,
    machine varchar not null,
    account varchar,
    covers_from timestamp, -- see sql/outrank.sql
    covers_until timestamp
);

-- One row per dataset file that needs no reading until it changes.
create table dataset_files (path varchar not null, size_bytes bigint not null, modified_ns bigint not null);

-- One row per event of this machine's that another has too, with the credit that it had before.
create table own_credits (key ubigint, source_id ubigint, pass integer, distance utinyint, occurred_at timestamp, scope_id ubigint);

-- One row per way that calls were billed and logged.
create table tariffs (
    id ubigint not null,
    load integer not null,
    model varchar not null,
    billed_as varchar,
    tier varchar,
    region varchar,
    is_sum boolean not null, -- of several calls
    is_recorded boolean not null, -- whether the log has any counts
    estimated varchar -- why the counts are not the whole bill
);

-- One row per distinct prompt, reply or output, scrubbed and cut to size.
create table texts (
    id ubigint using compression uncompressed,
    load integer using compression rle,
    text varchar using compression uncompressed
);

-- One row, once the store has been pruned, which keeps that text from coming back.
create table pruned (
    text_before timestamp not null,
    keys blob not null -- of the events that lost their text: 8 bytes each, big-endian, sorted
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
    load integer using compression rle, source_id ubigint using compression rle, pass integer using compression rle,
    key ubigint using compression uncompressed, counts boolean,
    quality bigint using compression uncompressed, distance utinyint using compression rle,
    scope_id ubigint using compression rle, occurred_at timestamp using compression uncompressed,
    position bigint using compression uncompressed,

    response_id varchar using compression uncompressed,
    tariff_id ubigint using compression rle,
    purpose enum ('conversation', 'compaction', 'advisor', 'helper', 'side'),
    input_tokens bigint using compression bitpacking,
    cache_read_tokens bigint using compression bitpacking,
    cache_write_5m_tokens bigint using compression bitpacking,
    cache_write_1h_tokens bigint using compression bitpacking,
    output_tokens bigint using compression bitpacking,
    reasoning_tokens bigint using compression bitpacking,
    web_searches bigint using compression rle,
    is_refusal boolean,
    logged_usd double using compression rle, -- 0 where the tool gives no cost

    -- Both are null unless the proxy had a part; see sql/pairings.sql.
    seen_by enum ('proxy', 'logs'), -- the row is made from calls, or is what the logs alone say of one
    call_key ubigint using compression rle
);

-- A row per request that the proxy saw, and per part of one that is billed apart.
-- Reports of spend read the turns that sql/pair.sql makes of them. Quality is 1
-- if the counts are final.
create table call_rows (
    load integer, source_id ubigint, pass integer, key ubigint, counts boolean,
    quality bigint, distance utinyint, scope_id ubigint, occurred_at timestamp, position bigint,

    response_id varchar,
    tariff_id ubigint, -- null if it was not billed
    purpose enum ('conversation', 'compaction', 'advisor', 'helper', 'side'),
    input_tokens bigint,
    cache_read_tokens bigint,
    cache_write_5m_tokens bigint,
    cache_write_1h_tokens bigint,
    output_tokens bigint,
    reasoning_tokens bigint,
    web_searches bigint,
    is_refusal boolean,

    model varchar,
    api varchar,
    request_id varchar,
    http_status integer,
    outcome varchar, -- null for a part
    error varchar,
    latency_us bigint,
    first_token_us bigint,
    saved_bytes bigint,
    saved_new_bytes bigint,
    saved_new_results bigint,
    saved_new_original_bytes bigint
);

-- A row per model in each reading of a session's running total.
create table bill_rows (
    load integer using compression rle, source_id ubigint using compression rle, pass integer using compression rle,
    key ubigint using compression uncompressed, counts boolean,
    quality bigint using compression uncompressed, distance utinyint using compression rle,
    scope_id ubigint using compression rle, occurred_at timestamp using compression uncompressed,
    position bigint using compression uncompressed,

    reading_key ubigint,
    taken_at timestamp,
    fork_parent varchar,
    fork_copied_to timestamp,
    fork_own_work_at timestamp,
    tariff_id ubigint,
    input_tokens bigint,
    cache_read_tokens bigint,
    cache_write_5m_tokens bigint,
    cache_write_1h_tokens bigint,
    output_tokens bigint,
    reasoning_tokens bigint,
    web_searches bigint
);

create table action_rows (
    load integer using compression rle, source_id ubigint using compression rle, pass integer using compression rle,
    key ubigint using compression uncompressed, counts boolean,
    quality bigint using compression uncompressed, distance utinyint using compression rle,
    scope_id ubigint using compression rle, occurred_at timestamp using compression uncompressed,
    position bigint using compression uncompressed,

    call_id varchar using compression uncompressed,
    turn_key ubigint using compression uncompressed,
    name varchar,
    kind enum ('read', 'edit', 'write', 'command', 'search', 'web', 'mcp', 'spawn', 'other'),
    target varchar,
    detail varchar,
    first_line bigint using compression rle, -- 0 is the start
    last_line bigint using compression rle, -- 0 is the end
    input_hash ubigint using compression uncompressed,
    status enum ('ok', 'failed'),
    exit_code integer using compression uncompressed,
    duration_ms bigint using compression uncompressed,
    result_position bigint using compression uncompressed,
    result_hash ubigint using compression uncompressed,
    result_bytes integer using compression uncompressed
);

create table message_rows (
    load integer using compression rle, source_id ubigint using compression rle, pass integer using compression rle,
    key ubigint using compression uncompressed, counts boolean,
    quality bigint using compression uncompressed, distance utinyint using compression rle,
    scope_id ubigint using compression rle, occurred_at timestamp using compression uncompressed,
    position bigint using compression uncompressed,

    turn_key ubigint using compression uncompressed,
    role enum ('prompt', 'reply', 'context'),
    text_hash ubigint using compression uncompressed,
    text_bytes integer using compression uncompressed
);

create table marker_rows (
    load integer using compression rle, source_id ubigint using compression rle, pass integer using compression rle,
    key ubigint using compression uncompressed, counts boolean,
    quality bigint using compression uncompressed, distance utinyint using compression rle,
    scope_id ubigint using compression rle, occurred_at timestamp using compression uncompressed,
    position bigint using compression uncompressed,

    kind varchar using compression uncompressed,
    label varchar using compression uncompressed,
    detail varchar using compression uncompressed,
    context_tokens bigint,
    used_percent double,
    window_minutes bigint,
    resets_at timestamp
);

-- A row per output that `observer run` shortened.
create table saving_rows (
    load integer, source_id ubigint, pass integer, key ubigint, counts boolean,
    quality bigint, distance utinyint, scope_id ubigint, occurred_at timestamp, position bigint,

    output_id varchar,
    original_bytes bigint,
    sent_bytes bigint
);

-- Facts about sessions and subagents come piecemeal; a null is "not said here".
create table session_rows (
    load integer using compression rle, source_id ubigint using compression rle, pass integer using compression rle,
    key ubigint using compression uncompressed, counts boolean,
    quality bigint using compression uncompressed, distance utinyint using compression rle,
    scope_id ubigint using compression rle, occurred_at timestamp using compression uncompressed,
    position bigint using compression uncompressed,

    title varchar using compression uncompressed,
    tool_version varchar using compression uncompressed,
    forked_from varchar using compression uncompressed
);

create table agent_rows (
    load integer using compression rle, source_id ubigint using compression rle, pass integer using compression rle,
    key ubigint using compression uncompressed, counts boolean,
    quality bigint using compression uncompressed, distance utinyint using compression rle,
    scope_id ubigint using compression rle, occurred_at timestamp using compression uncompressed,
    position bigint using compression uncompressed,

    agent_id varchar using compression uncompressed,
    parent_agent_id varchar using compression uncompressed,
    call_id varchar using compression uncompressed,
    agent_type varchar using compression uncompressed,
    description varchar using compression uncompressed
);

-- One row per session or subagent that a model has summarised.
create table summaries (
    session_id varchar not null,
    agent_id varchar,
    text varchar not null,
    model varchar not null,
    events bigint not null, -- how many messages and tool calls there were then
    text_from timestamp not null, -- its oldest message with text, with which it is pruned
    written_at timestamp not null
);
