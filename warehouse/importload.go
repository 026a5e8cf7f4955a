package warehouse

import (
	"context"
	"database/sql"
	"strings"

	"observer/internal/dataset"
)

// storedIn returns the tables that a dataset's table is imported into.
func storedIn(table string) []string {
	switch table {
	case dataset.Turns:
		return []string{"turn_rows", "call_rows"}
	case dataset.Bills:
		return []string{"bill_rows"}
	case dataset.Actions:
		return []string{"action_rows"}
	default:
		return []string{"session_rows", "agent_rows"}
	}
}

// commitBatch is a load whose rows come from the table incoming.
func (s *Store) commitBatch(ctx context.Context, h *hold, b *batch) error {
	if err := stampFiles(ctx, h.conn, b.seen); err != nil || len(b.read) == 0 {
		return err
	}
	l, err := s.beginLoad(ctx, h.conn, new(textSieve))
	if err != nil {
		return err
	}
	if err := l.announce(ctx, b.read); err != nil {
		return err
	}
	for _, step := range b.preparations() {
		if _, err := l.run(ctx, "import/"+step.name, step.table); err != nil {
			return err
		}
	}
	for _, table := range storedIn(b.table) {
		rows, err := l.run(ctx, "import/"+table, "")
		if err != nil {
			return err
		}
		l.tables[table] = &appender{rows: int(rows)}
		l.hasCalls = l.hasCalls || table == "call_rows" && rows > 0
	}
	l.tables["sources"], l.tables["scopes"], l.hasImports = new(appender), new(appender), true
	const kinds = "select count(agent_id) > 0, count(witness) > 0 from scopes where load = ?"
	if err := h.conn.QueryRowContext(ctx, kinds, l.number).Scan(&l.hasAgents, &l.hasWitnesses); err != nil {
		return err
	}
	if err := h.expectLargeCommit(ctx, s.path); err != nil {
		return err
	}
	return l.settle(ctx)
}

// A step is a statement, with the table that it is run for.
type step struct{ name, table string }

// preparations returns what comes before the rows: dropping those that they replace,
// and storing what they refer to.
func (b *batch) preparations() (steps []step) {
	if b.replaces {
		tables := storedIn(b.table)
		switch b.table {
		case dataset.Turns:
			steps = append(steps, step{"unpair", ""})
		case dataset.Bills:
			tables = append(tables, "turn_rows") // side calls have their bill's source
		}
		for _, table := range tables {
			steps = append(steps, step{"retract", table})
		}
	}
	if steps = append(steps, step{"scopes", ""}); hasUsage(b.table) {
		steps = append(steps, step{"tariffs", ""})
	}
	return steps
}

// announce tells the statements of an import which load and files they are run for.
func (l *load) announce(ctx context.Context, files []arrival) error {
	var ids []uint64
	var passes []int32
	var paths []string
	for _, file := range files {
		ids, passes, paths = append(ids, file.source()), append(passes, file.Revision), append(paths, strings.ToValidUTF8(file.File.Path, "\uFFFD"))
	}
	if _, err := l.conn.ExecContext(ctx, "set variable load = ?::integer", l.number); err != nil {
		return err
	}
	_, err := l.conn.ExecContext(ctx, `create or replace temp table arrived as
		select unnest(?::ubigint[]) as id, unnest(?::integer[]) as pass, unnest(?::varchar[]) as path`, ids, passes, paths)
	return err
}

// stampFiles notes that files need no second look until they change.
func stampFiles(ctx context.Context, conn *sql.Conn, files []dataset.File) error {
	var paths []string
	var sizes, times []int64
	for _, file := range files {
		paths, sizes, times = append(paths, strings.ToValidUTF8(file.Path, "\uFFFD")), append(sizes, file.Size), append(times, file.Modified)
	}
	_, err := conn.ExecContext(ctx, `
		merge into dataset_files
		using (select unnest(?::varchar[]) as path, unnest(?::bigint[]) as size_bytes, unnest(?::bigint[]) as modified_ns) using (path)
		when matched then update
		when not matched then insert`, paths, sizes, times)
	return err
}
