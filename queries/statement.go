package queries

import (
	"context"
	"database/sql"

	"observer/warehouse"
)

// All SQL here runs in little memory, and so through [warehouse.Insist].

// selectOnce runs the select that is its argument. The driver prepares every statement,
// and DuckDB would bind a plain select both then and when it runs.
const selectOnce = "from query(?)"

func execute(ctx context.Context, conn *sql.Conn, statement string, args ...any) error {
	return warehouse.Insist(ctx, conn, func() error {
		_, err := conn.ExecContext(ctx, statement, args...)
		return err
	})
}

func selectRows(ctx context.Context, conn *sql.Conn, query string, args ...any) (rows *sql.Rows, err error) {
	err = warehouse.Insist(ctx, conn, func() (err error) {
		rows, err = conn.QueryContext(ctx, query, args...) //nolint:rowserrcheck,sqlclosecheck // they are the caller's
		return err
	})
	return rows, err
}
