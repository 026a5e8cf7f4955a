package render

import (
	"encoding/csv"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"observer/reports/table"
)

func TestCSVCells(t *testing.T) {
	tests := []struct {
		cell any
		want string
	}{
		{nil, `""`},
		{math.Inf(1), `""`},
		{-1e-7, "-0.0000001"},
		{int64(-1), "-1"},
		{time.Date(2026, 9, 14, 1, 2, 3, 4e6, time.FixedZone("", 9*3600)), "2026-09-14T01:02:03.004+09:00"},
		{"a-b", "a-b"},
		{"=1", "'=1"},
		{"+1", "'+1"},
		{"-1", "'-1"},
		{"  @a", "'  @a"},
		{"\ta", "\"'\ta\""},
		{"\ra", "\"'\ra\""},
		{"a;=1", `"a;=1"`},
		{`a "b"`, `"a ""b"""`},
	}
	for _, tt := range tests {
		tab := table.Table{Columns: []table.Column{{Name: "=c"}}, Rows: rows([]any{tt.cell}), Total: []any{"Total"}}
		equal(t, output(t, CSV, tab), "'=c\n"+tt.want+"\n")
	}
}

func TestCSVRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tab, cells := drawTable(t)
		records, err := csv.NewReader(strings.NewReader(output(t, CSV, tab))).ReadAll()
		if err != nil || len(records) != 1+len(cells) {
			t.Fatalf("%d records for %d rows: %v", len(records), len(cells), err)
		}
		for r, row := range cells {
			for i, want := range row {
				switch s, isText := want.(string); {
				case want == nil:
					want = ""
				case isText:
					if startsFormula(s) {
						s = "'" + s
					}
					want = strings.ReplaceAll(s, "\r\n", "\n") // as package csv reads it
				}
				equal(t, parse(t, want, records[1+r][i]), want)
			}
		}
	})
}
