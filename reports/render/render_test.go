package render

import (
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"observer/reports/table"
)

var formats = map[string]func(io.Writer, table.Table) error{
	"Arrow":    Arrow,
	"CSV":      CSV,
	"JSON":     JSON,
	"Markdown": Markdown,
	"Terminal": func(w io.Writer, t table.Table) error { return Terminal(w, t, Style{Width: 80}) },
}

func rows(rows ...[]any) func(func([]any, error) bool) {
	return table.Rows(rows, func(row []any) []any { return row })
}

// turns returns n rows that are like an export's, in the first columns of 22.
func turns(n, columns int) table.Table {
	kinds := []table.Kind{table.Time, table.ID, table.Path, table.Tokens, table.Tokens, table.USD, table.Text, table.Bool, table.Text, table.Tokens, table.Count}
	var t table.Table
	for i := range columns {
		t.Columns = append(t.Columns, table.Column{Name: fmt.Sprint("column_", i), Kind: kinds[i%len(kinds)]})
	}
	samples := make([][]any, 1000)
	for i := range samples {
		half := []any{
			time.Unix(1_790_000_000+int64(i)*977, 123e6).UTC(), fmt.Sprintf("0199a213-81c0-7800-8aa1-%012x", i*7919),
			"/home/dev/src/acme/api", int64(i * 131), int64(i), float64(i) / 7919, "claude-opus-4-6", i%2 == 0, "main", int64(0), nil,
		}
		samples[i] = append(half, half...)[:columns]
	}
	t.Rows = func(yield func([]any, error) bool) {
		for i := 0; i < n && yield(samples[i%len(samples)], nil); i++ {
		}
	}
	return t
}

var errBroken = errors.New("broken")

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, errBroken }

func TestErrors(t *testing.T) {
	for name, write := range formats {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{0, 1, 2000} {
				if err := write(brokenWriter{}, turns(n, 3)); !errors.Is(err, errBroken) {
					t.Errorf("writing %d rows to a broken writer: %v", n, err)
				}
			}
			tab := turns(0, 3)
			tab.Rows = func(yield func([]any, error) bool) { yield(nil, errBroken) }
			if err := write(io.Discard, tab); !errors.Is(err, errBroken) {
				t.Errorf("broken rows: %v", err)
			}
			tab.Rows = rows([]any{nil})
			if write(io.Discard, tab) == nil {
				t.Error("a short row is no error")
			}
			tab.Rows, tab.Total = nil, make([]any, 4)
			if write(io.Discard, tab) == nil {
				t.Error("a long total is no error")
			}
			if err := write(io.Discard, table.Table{}); err != nil {
				t.Errorf("the zero table: %v", err)
			}
		})
	}
}

func BenchmarkFormats(b *testing.B) {
	run := func(name string, write func(io.Writer, table.Table) error, t table.Table) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := write(io.Discard, t); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for name, write := range formats {
		run(name, write, turns(100_000, 22))
	}
	run("TerminalTable", formats["Terminal"], turns(100_000, 6))
}
