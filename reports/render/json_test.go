package render

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"observer/reports/table"
)

func TestJSON(t *testing.T) {
	tab := table.Table{
		Columns: []table.Column{{Name: "a"}, {Name: "a"}, {Name: "a_2"}},
		Rows:    rows([]any{"\xff\u009b", math.NaN(), nil}, []any{"<é>", 1e-7, true}),
	}
	equal(t, output(t, JSON, tab), `[
{"a":"`+"\uFFFD"+`\u009b","a_3":null,"a_2":null},
{"a":"<é>","a_3":0.0000001,"a_2":true}
]
`)
}

func TestJSONRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tab, cells := drawTable(t)
		decoder := json.NewDecoder(strings.NewReader(output(t, JSON, tab)))
		decoder.UseNumber()
		var objects []map[string]any
		if err := decoder.Decode(&objects); err != nil || len(objects) != len(cells) {
			t.Fatalf("%d objects for %d rows: %v", len(objects), len(cells), err)
		}
		for r, row := range cells {
			for i, want := range row {
				got := objects[r][tab.Columns[i].Name]
				if got != nil {
					got = parse(t, want, fmt.Sprint(got))
				}
				equal(t, got, want)
			}
		}
	})
}
