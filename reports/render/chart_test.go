package render

import (
	"strings"
	"testing"

	"observer/reports/table"
)

func TestChart(t *testing.T) {
	days := table.Table{
		Columns: []table.Column{{Name: "day"}, {Name: "cost_usd", Kind: table.USD}},
		Rows:    table.Rows([][]any{{"a", 4.0}, {"b", 0.0}, {"c", nil}, {"d", 1.0}}, func(row []any) []any { return row }),
	}
	for width, want := range map[int]string{
		16: "$4.00 │█\n      │█     ▄\n       a ─── d\n",
		10: "$2.00 │█\n      │█▄\n       a ─ d\n",
	} {
		var got strings.Builder
		if err := Chart(&got, days, 2, Style{Width: width}); err != nil || got.String() != want {
			t.Errorf("at width %d: %v\n%swant\n%s", width, err, &got, want)
		}
	}
}
