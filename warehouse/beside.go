package warehouse

import (
	"context"
	"database/sql"
	"errors"
)

// Beside calls use with a second connection to the file. It must be called, and
// return, within a [Store.Read], which keeps the file attached and unchanged.
func (s *Store) Beside(ctx context.Context, use func(*sql.Conn) error) error {
	e, err := s.engine()
	if err != nil {
		return err
	}
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return err
	}
	if _, err = conn.ExecContext(ctx, "use store"); err == nil {
		err = use(conn)
	}
	_, leaveErr := conn.ExecContext(context.WithoutCancel(ctx), "use memory") // it outlives the file, in the pool
	return errors.Join(err, leaveErr, conn.Close())
}
