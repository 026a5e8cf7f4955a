package queries

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// All runs a report's SQL and returns its rows. Each column goes to the field of
// T with that JSON name; a null leaves the field zero, and a time, but not a date,
// is put in the selected zone. A column with no field is an error.
func All[T any](ctx context.Context, s *Snapshot, report string, args Args) ([]T, error) {
	items, err := all[T](ctx, s, report, args)
	if err != nil {
		return nil, fmt.Errorf("query %s: %w", report, err)
	}
	return items, nil
}

func all[T any](ctx context.Context, s *Snapshot, report string, args Args) ([]T, error) {
	query, err := s.compile(ctx, report, args)
	if err != nil {
		return nil, err
	}
	rows, err := selectRows(ctx, s.conn, selectOnce, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	fields, err := fieldsFor(reflect.TypeFor[T](), names)
	if err != nil {
		return nil, err
	}

	items := []T{} // not nil, which JSON would show as null
	cells, pointers := newRow(len(columns))
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return nil, err
		}
		var item T
		for i, cell := range cells {
			if at, ok := cell.(time.Time); ok && columns[i].DatabaseTypeName() != "DATE" {
				cell = at.In(s.zone)
			}
			if err := assign(reflect.ValueOf(&item).Elem().FieldByIndex(fields[i]), cell); err != nil {
				return nil, fmt.Errorf("column %s: %w", columns[i].Name(), err)
			}
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

func newRow(width int) (cells, pointers []any) {
	cells, pointers = make([]any, width), make([]any, width)
	for i := range cells {
		pointers[i] = &cells[i]
	}
	return cells, pointers
}

// fieldsFor returns the index of each column's field in the struct type t.
func fieldsFor(t reflect.Type, columns []string) ([][]int, error) {
	byName := make(map[string][]int)
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		byName[name] = field.Index
	}
	fields := make([][]int, len(columns))
	for i, column := range columns {
		if fields[i] = byName[column]; fields[i] == nil {
			return nil, fmt.Errorf("%s has no field for column %s", t, column)
		}
	}
	return fields, nil
}

func assign(field reflect.Value, cell any) error {
	list, isList := cell.([]any)
	switch value := reflect.ValueOf(cell); {
	case cell == nil:
	case field.Kind() == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return assign(field.Elem(), cell)
	case isList && field.Kind() == reflect.Slice:
		field.Set(reflect.MakeSlice(field.Type(), len(list), len(list)))
		for i, element := range list {
			if err := assign(field.Index(i), element); err != nil {
				return err
			}
		}
	case value.Kind() == field.Kind() || value.CanInt() && field.CanInt():
		field.Set(value.Convert(field.Type()))
	default:
		return fmt.Errorf("cannot put a %T in a %s", cell, field.Type())
	}
	return nil
}
