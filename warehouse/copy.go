package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// writeCopy writes the attached store's rows to a new file at path. Going through
// DuckDB takes in the write-ahead log, checks every block, and leaves out deleted
// rows. It also opens no second descriptor, whose closing would drop DuckDB's lock.
func writeCopy(ctx context.Context, conn *sql.Conn, path string) error {
	var table, origin string
	inserts := []string{"delete from draft.main.identity"} // the copy is the same machine
	err := eachRow(ctx, conn, statement("copied_tables", ""), nil, []any{&table, &origin},
		func() { inserts = append(inserts, "insert into draft.main."+table+" from "+origin) })
	if err != nil {
		return err
	}
	steady := context.WithoutCancel(ctx)
	if _, err := conn.ExecContext(steady, attachStatement(path, "draft", writing)); err != nil {
		return err
	}
	if err = migrate(ctx, conn, 0); err == nil {
		// Detaching would checkpoint too, but keep quiet about a full disk.
		_, err = conn.ExecContext(ctx, strings.Join(inserts, ";")+"; checkpoint draft")
	}
	_, detachErr := conn.ExecContext(steady, "use store; detach draft")
	return errors.Join(err, detachErr)
}
