package reports

import (
	"context"
	"reflect"
	"strings"
	"time"

	"observer/queries"
	"observer/reports/table"
)

// records returns a table with a column for each field that items have in JSON.
func records[T any](name string, items []T) table.Table {
	return table.Table{Name: name, Columns: recordColumns[T](), Rows: table.Rows(items, recordCells[T])}
}

func recordColumns[T any]() []table.Column {
	var columns []table.Column
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			t := field.Type
			if t.Kind() == reflect.Pointer {
				t = t.Elem()
			}
			columns = append(columns, column(name, cellTypes[t]))
		}
	}
	return columns
}

var cellTypes = map[reflect.Type]queries.Type{
	reflect.TypeFor[int64]():     queries.Integer,
	reflect.TypeFor[float64]():   queries.Real,
	reflect.TypeFor[bool]():      queries.Boolean,
	reflect.TypeFor[time.Time](): queries.Time,
}

func recordCells[T any](item T) []any {
	var cells []any
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if field.Tag.Get("json") != "" {
			cells = append(cells, cell(reflect.ValueOf(item).FieldByIndex(field.Index)))
		}
	}
	return cells
}

func cell(field reflect.Value) any {
	if field = reflect.Indirect(field); !field.IsValid() {
		return nil
	}
	switch value := field.Interface().(type) {
	case []string:
		return strings.Join(value, "; ")
	case time.Time:
		return timeCell(value)
	default:
		return value
	}
}

func timeCell(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t
}

// streamed returns a table over a stream's rows.
func streamed(ctx context.Context, name string, stream *queries.Stream) table.Table {
	t := table.Table{Name: name, Rows: stream.Rows(ctx)}
	for _, c := range stream.Columns {
		t.Columns = append(t.Columns, column(c.Name, c.Type))
	}
	return t
}

// column tells a column's kind from its type, and from the unit in its name.
func column(name string, cellType queries.Type) table.Column {
	c := table.Column{Name: name}
	switch cellType {
	case queries.Integer:
		c.Kind = table.Count
	case queries.Real:
		if c.Kind = table.Number; name == "cost_usd" {
			c.Kind = table.USD
		}
	case queries.Boolean:
		c.Kind = table.Bool
	case queries.Date:
		c.Kind = table.Date
	case queries.Time:
		c.Kind = table.Time
	case queries.Text:
		if name == "project" || name == "path" {
			c.Kind = table.Path
		}
	}
	return c
}

// titleOf turns a column's name into its heading: cache_read_tokens is "Cache read".
func titleOf(name string) string {
	for _, unit := range []string{"_tokens", "_usd", "_at", "_id"} {
		name = strings.TrimSuffix(name, unit)
	}
	name = strings.ReplaceAll(strings.TrimPrefix(name, "is_"), "_", " ")
	return strings.ToUpper(name[:1]) + name[1:]
}
