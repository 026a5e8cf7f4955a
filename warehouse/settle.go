package warehouse

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed sql
var statements embed.FS

var (
	// Rows of these tables replace the earlier row with their id.
	replacedTables = []string{"sources", "folders", "scopes", "tariffs", "texts"}

	// Rows of these compete with the others that have their key.
	eventTables = []string{"turn_rows", "call_rows", "bill_rows", "action_rows", "message_rows", "marker_rows", "saving_rows", "session_rows", "agent_rows"}

	// Rows of these also compete with a better witness's.
	witnessedTables = []string{"turn_rows", "action_rows", "message_rows"}
)

// maxAgentDepth stops the search for a root session if logs name each other as parents.
const maxAgentDepth = 16

// settle reconciles the rows that the load has appended with those already
// stored, so that reports need only look at the rows that count.
func (l *load) settle(ctx context.Context) error {
	for _, table := range replacedTables {
		if l.tables[table] != nil {
			if _, err := l.run(ctx, "replace", table, sql.Named("load", l.number)); err != nil {
				return err
			}
		}
	}
	if _, err := l.run(ctx, "clear_skips", ""); err != nil {
		return err
	}
	for depth := 0; l.hasAgents && depth < maxAgentDepth; depth++ {
		moved, err := l.run(ctx, "adopt_agents", "")
		if err != nil {
			return err
		}
		if moved == 0 {
			break
		}
	}
	if l.hasImports {
		if _, err := l.run(ctx, "link_projects", ""); err != nil {
			return err
		}
	}
	return l.judge(ctx)
}

// judge decides which events count, and derives the turns that no log has.
func (l *load) judge(ctx context.Context) error {
	if l.hasCalls && l.tables["turn_rows"] != nil {
		if _, err := l.run(ctx, "release_turns", "", sql.Named("load", l.number)); err != nil {
			return err
		}
	}
	for _, table := range eventTables {
		if l.tables[table] != nil {
			if err := l.settleEvents(ctx, table); err != nil {
				return err
			}
		}
	}
	for _, table := range witnessedTables {
		if l.hasWitnesses && l.tables[table] != nil {
			if _, err := l.run(ctx, "outrank", table, sql.Named("user", l.user)); err != nil {
				return err
			}
		}
	}
	if err := l.pairCalls(ctx); err != nil {
		return err
	}
	return l.deriveSideCalls(ctx)
}

// pairCalls makes a turn of each call that the proxy saw, in place of the log's.
func (l *load) pairCalls(ctx context.Context) error {
	if !l.hasCalls || l.tables["scopes"] == nil {
		return nil
	}
	if _, err := l.run(ctx, "pairings", "", sql.Named("load", l.number)); err != nil {
		return err
	}
	var changed bool
	if err := l.conn.QueryRowContext(ctx, "select exists (from pairings)").Scan(&changed); err != nil || !changed {
		return err
	}
	_, err := l.run(ctx, "pair", "")
	return err
}

// fewRows is how many rows a load may add to a table for it to be likely that none is a copy.
const fewRows = 5000

func (l *load) settleEvents(ctx context.Context, table string) error {
	load := sql.Named("load", l.number)
	if l.tables[table].rows < fewRows { // asking costs a fifth of what the rule takes to plan
		var contested bool
		if err := l.conn.QueryRowContext(ctx, statement("contested", table), load).Scan(&contested); err != nil || !contested {
			return err
		}
	}
	if l.hasImports && slices.Contains(sharedTables, table) {
		if _, err := l.run(ctx, "keep_credits", table, load); err != nil {
			return err
		}
	}
	if _, err := l.run(ctx, "settle", table, load); err != nil || l.number == 1 || l.tables[table].rows < fewRows {
		return err
	}
	return dropCachedBlocks(l.conn) // the rule has read the rows of earlier loads too
}

// sessionsAtOnce bounds the memory that side calls take to derive.
const sessionsAtOnce = 4000

func (l *load) deriveSideCalls(ctx context.Context) error {
	if l.tables["turn_rows"] == nil && l.tables["bill_rows"] == nil && !l.hasCalls {
		return nil
	}
	load := sql.Named("load", l.number)
	var session string
	var sessions []string
	err := eachRow(ctx, l.conn, statement("billed_sessions", ""), []any{load}, []any{&session}, func() { sessions = append(sessions, session) })
	if err != nil || len(sessions) == 0 {
		return err
	}
	if _, err := l.run(ctx, "clear_side_calls", "", sql.Named("sessions", sessions)); err != nil {
		return err
	}
	witnesses := []string{""}
	if l.hasCalls {
		witnesses = []string{"proxy", "logs"}
	}
	for _, seenBy := range witnesses {
		for some := range slices.Chunk(sessions, sessionsAtOnce) {
			if _, err := l.run(ctx, "side_calls", "", load, sql.Named("sessions", some), sql.Named("seen_by", seenBy)); err != nil {
				return err
			}
		}
	}
	return nil
}

// run executes a statement, and returns the number of rows that it changed.
func (l *load) run(ctx context.Context, name, table string, args ...any) (int64, error) {
	result, err := l.conn.ExecContext(ctx, statement(name, table), args...)
	if err != nil {
		return 0, fmt.Errorf("%s %s: %w", name, table, err)
	}
	return result.RowsAffected()
}

// statement returns the text of an embedded statement, for table if it takes one.
func statement(name, table string) string {
	text, err := statements.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err) // names are constants, and the tests run every statement
	}
	return strings.ReplaceAll(string(text), "{table}", table)
}
