package queries

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"reflect"

	"observer/warehouse"
)

// Each is [All] for many rows, at a fraction of the time and memory. The row that it
// passes to use is valid until use returns, which must not query. A field is a bool,
// int64, uint64, float64 or string, and its column has that very type.
func Each[T any](ctx context.Context, s *Snapshot, report string, args Args, use func(*T)) error {
	query, err := s.compile(ctx, report, args)
	if err == nil {
		err = warehouse.Insist(ctx, s.conn, func() error { // a query ends before its first row is used
			return s.conn.Raw(func(conn any) error { return each(ctx, conn.(driver.QueryerContext), query, use) })
		})
	}
	if err != nil {
		return fmt.Errorf("query %s: %w", report, err)
	}
	return nil
}

func each[T any](ctx context.Context, conn driver.QueryerContext, query string, use func(*T)) error {
	rows, err := conn.QueryContext(ctx, selectOnce, []driver.NamedValue{{Ordinal: 1, Value: query}})
	if err != nil {
		return err
	}
	defer rows.Close()
	indexes, err := fieldsFor(reflect.TypeFor[T](), rows.Columns())
	if err != nil {
		return err
	}
	var row T
	cells, fields := make([]driver.Value, len(indexes)), make([]any, len(indexes))
	for i, index := range indexes {
		fields[i] = reflect.ValueOf(&row).Elem().FieldByIndex(index).Addr().Interface()
	}
	for {
		if err := rows.Next(cells); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i, cell := range cells {
			if !set(fields[i], cell) {
				return fmt.Errorf("column %s: cannot put a %T in a %T", rows.Columns()[i], cell, fields[i])
			}
		}
		use(&row)
	}
}

// set stores cell through the pointer field, and reports whether it fits.
func set(field, cell any) (fits bool) {
	switch field := field.(type) {
	case *bool:
		*field, fits = cell.(bool)
	case *int64:
		*field, fits = cell.(int64)
	case *uint64:
		*field, fits = cell.(uint64)
	case *float64:
		*field, fits = cell.(float64)
	case *string:
		*field, fits = cell.(string)
	}
	return fits || cell == nil
}
