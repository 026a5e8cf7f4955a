package warehouse

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

// appenders writes rows to any table. The first error stops all further writing.
type appenders struct {
	conn   *sql.Conn
	tables map[string]*duckdb.Appender // those written to
	err    error
}

func (a *appenders) append(table string, row ...driver.Value) {
	if a.err != nil {
		return
	}
	appender := a.tables[table]
	if appender == nil {
		a.err = a.conn.Raw(func(conn any) (err error) {
			appender, err = duckdb.NewAppender(conn.(driver.Conn), "store", "main", table)
			return err
		})
		if a.err != nil {
			return
		}
		if a.tables == nil {
			a.tables = make(map[string]*duckdb.Appender)
		}
		a.tables[table] = appender
	}
	if err := appender.AppendRow(row...); err != nil {
		a.err = fmt.Errorf("%s: %w", table, err)
	}
}

// flush hands the table's buffered rows to DuckDB, which can write them out.
func (a *appenders) flush(table string) {
	if appender := a.tables[table]; appender != nil && a.err == nil {
		a.err = appender.Flush()
	}
}

func (a *appenders) close() error {
	for _, appender := range a.tables {
		a.err = errors.Join(a.err, appender.Close())
	}
	return a.err
}

// text returns s as a column value: null if empty, and valid UTF-8, as DuckDB demands.
func text[S ~string](s S) driver.Value {
	if s == "" {
		return nil
	}
	return strings.ToValidUTF8(string(s), "\uFFFD")
}

// nonZero returns v as a column value, with null for its type's zero.
func nonZero[T comparable](v T) driver.Value {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

// moment returns t as a column value. A time that no log could mean is null.
func moment(t time.Time) driver.Value {
	if year := t.Year(); year <= 1 || year > 9999 {
		return nil
	}
	return t
}
