package render

import (
	"io"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"pgregory.net/rapid"

	"observer/reports/table"
)

// readArrow writes tab, and returns the file and the rows in it.
func readArrow(t rapid.TB, tab table.Table) (*ipc.FileReader, [][]any) {
	file, err := ipc.NewFileReader(strings.NewReader(output(t, Arrow, tab)))
	if err != nil {
		t.Fatal(err)
	}
	var cells [][]any
	for n := range file.NumRecords() {
		batch, err := file.RecordBatchAt(n)
		if err != nil {
			t.Fatal(err)
		}
		for r := range int(batch.NumRows()) {
			var row []any
			for _, column := range batch.Columns() {
				row = append(row, arrowCell(column, r))
			}
			cells = append(cells, row)
		}
	}
	return file, cells
}

func arrowCell(column arrow.Array, row int) any {
	if column.IsNull(row) {
		return nil
	}
	switch column := column.(type) {
	case *array.Date32:
		return column.Value(row).ToTime()
	case *array.Timestamp:
		return column.Value(row).ToTime(arrow.Microsecond)
	default:
		return column.GetOneForMarshal(row)
	}
}

func TestArrowRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tab, want := drawTable(t)
		_, got := readArrow(t, tab)
		equal(t, got, want)
	})
}

func TestArrowBatches(t *testing.T) {
	file, cells := readArrow(t, turns(2*batchRows+1, 3))
	equal(t, file.NumRecords(), 3)
	equal(t, len(cells), 2*batchRows+1)
}

func TestArrowZones(t *testing.T) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	if err != nil {
		t.Fatal(err)
	}
	for want, zone := range map[string]*time.Location{"UTC": time.UTC, "Asia/Tokyo": tokyo, "+09:00": time.FixedZone("JST", 9*3600)} {
		at := time.Date(2026, 9, 14, 1, 0, 0, 0, zone)
		file, cells := readArrow(t, table.Table{
			Columns: []table.Column{{Name: "at", Kind: table.Time}, {Name: "day", Kind: table.Date}},
			Rows:    rows([]any{nil, nil}, []any{at, at}),
		})
		equal(t, file.Schema().Field(0).Type.(*arrow.TimestampType).TimeZone, want)
		equal(t, cells[1], []any{at, time.Date(2026, 9, 14, 0, 0, 0, 0, time.UTC)})
	}
}

func TestArrowRefusesCellOfOtherKind(t *testing.T) {
	tab := table.Table{Columns: []table.Column{{Name: "turns", Kind: table.Count}}, Rows: rows([]any{"many"})}
	if err := Arrow(io.Discard, tab); err == nil || !strings.Contains(err.Error(), `"turns"`) {
		t.Errorf("got %v, want an error that names the column", err)
	}
}
