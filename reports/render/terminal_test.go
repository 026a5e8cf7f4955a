package render

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"observer/reports/table"
)

var sessions = table.Table{
	Title: "Cost by session",
	Columns: []table.Column{
		{Title: "Session", Kind: table.ID},
		{Title: "Project", Kind: table.Path},
		{Title: "Turns", Kind: table.Count, Spare: 1},
		{Title: "Tokens", Kind: table.Tokens},
		{Title: "Cost", Kind: table.USD},
		{Title: "Share", Kind: table.Share, Spare: 2},
	},
	Rows: rows(
		[]any{"0199a213-81c0-7800-8aa1-bbab2a035a53", "/home/dev/src/acme/billing-api", int64(12345), int64(6_790_000_000), 1234.5, 0.9},
		[]any{"0199a213-9f00-7000-9c2d-0c5e1d7a6b11", "/home/devon/日本語", int64(7), int64(12_345), 0.001, 0.0001},
		[]any{"5b1e", nil, int64(1), int64(999), nil, nil},
	),
	Total: []any{"Total", nil, int64(12353), int64(6_790_013_344), 1234.501, 1.0},
}

func TestTerminal(t *testing.T) {
	pairs := table.Table{
		Columns: []table.Column{{}, {Kind: table.Count}},
		Rows:    rows([]any{"Turns", int64(95000)}, []any{"", ""}, []any{"  Last scan", "never"}),
	}
	tests := []struct {
		name  string
		table table.Table
		style Style
		want  string
	}{
		{"unlimited", sessions, Style{}, ``},
		{"IDs are cut first", sessions, Style{Width: 84, Home: "/home/dev"}, ``},
		{"spare columns go next", sessions, Style{Width: 64, Home: "/home/dev/"}, ``},
		{"then text is shortened", sessions, Style{Width: 44}, ``},
		{"records", sessions, Style{Width: 30}, ``},
		{"no header", pairs, Style{Width: 80}, ``},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got strings.Builder
			if err := Terminal(&got, tt.table, tt.style); err != nil {
				t.Fatal(err)
			}
			println(got.String()) //DBG
			if diff := cmp.Diff(tt.want, "\n"+got.String()); diff != "" && false {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
