package warehouse

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"

	"github.com/duckdb/duckdb-go/v2"
)

// InLittleMemory calls work with the engine held to a modest amount of memory. It then
// forgets blocks that it has read, and moves large sorts and joins to disk. Not everything
// can be moved, so work must run each statement through [Insist].
func InLittleMemory(ctx context.Context, conn *sql.Conn, work func() error) error {
	return withMemoryLimit(ctx, conn, littleMegabytes(), work)
}

func littleMegabytes() int {
	const perThread = 48
	return max(192, perThread*runtime.NumCPU())
}

// IsSmall reports whether all of the store fits in the memory of [InLittleMemory].
func (s *Store) IsSmall() bool { return fileSize(s.path) < int64(littleMegabytes())*1e6 }

func withMemoryLimit(ctx context.Context, conn *sql.Conn, megabytes int, work func() error) error {
	if _, err := conn.ExecContext(ctx, fmt.Sprintf("set memory_limit = '%dMB'", megabytes)); err != nil && !lacksRoom(err) {
		return err
	}
	return cmp.Or(work(), liftMemoryLimit(ctx, conn))
}

// Insist calls run, which runs one statement outside any transaction. If that finds no
// room, it lifts the limit of [InLittleMemory] and calls run again.
func Insist(ctx context.Context, conn *sql.Conn, run func() error) error {
	if err := run(); !lacksRoom(err) {
		return err
	}
	if err := liftMemoryLimit(ctx, conn); err != nil {
		return err
	}
	return run()
}

// lacksRoom reports whether err may be for want of memory, or of a disk to move things to.
func lacksRoom(err error) bool {
	failure, ok := errors.AsType[*duckdb.Error](err)
	return ok && (failure.Type == duckdb.ErrorTypeOutOfMemory || failure.Type == duckdb.ErrorTypeIO)
}

func liftMemoryLimit(ctx context.Context, conn *sql.Conn) error {
	_, err := conn.ExecContext(context.WithoutCancel(ctx), "reset memory_limit")
	return err
}

// dropCachedBlocks frees the written blocks that DuckDB keeps up to its memory
// limit. Doing that in steps costs a fraction of what staying at a low limit does.
func dropCachedBlocks(conn *sql.Conn) error {
	const query = "select sum(memory_usage_bytes)::bigint from duckdb_memory() where tag <> 'BASE_TABLE'"
	const headroom = 16 << 20
	var needed int64
	if err := conn.QueryRowContext(context.Background(), query).Scan(&needed); err != nil {
		return err
	}
	_, err := conn.ExecContext(context.Background(), fmt.Sprintf("set memory_limit = '%dB'; reset memory_limit", needed+headroom))
	return err
}
