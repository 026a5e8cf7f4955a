package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"observer/reports/table"
)

// CSV writes t as comma-separated values under a header of column names.
// Numbers are exact, times are in RFC 3339, and nil, NaN and infinite cells
// are empty. Text that a spreadsheet would run as a formula gets a leading
// apostrophe.
func CSV(w io.Writer, t table.Table) error {
	appendRow := func(b []byte, row []any) []byte {
		start := len(b)
		for i, cell := range row {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendCSVCell(b, t.Columns[i].Kind, cell)
		}
		if len(b) == start {
			b = append(b, `""`...) // readers skip a blank line
		}
		return append(b, '\n')
	}
	header := make([]any, len(t.Columns))
	for i, c := range t.Columns {
		header[i] = c.Name
	}
	return stream(w, t, appendRow(nil, header), appendRow, nil)
}

func appendCSVCell(b []byte, kind table.Kind, cell any) []byte {
	switch v := cell.(type) {
	case nil:
		return b
	case string:
		return appendCSVText(b, v)
	case int64:
		return strconv.AppendInt(b, v, 10)
	case float64:
		return appendFloat(b, v, "")
	case bool:
		return strconv.AppendBool(b, v)
	case time.Time:
		return appendTime(b, kind, v)
	default:
		return appendCSVText(b, fmt.Sprint(v))
	}
}

// csvQuoted holds the bytes that get a field quoted. Spreadsheets also split
// at semicolons and tabs, which would let a formula start inside a field.
var csvQuoted = &byteSet{',': true, '"': true, '\r': true, '\n': true, ';': true, '\t': true}

func appendCSVText(b []byte, s string) []byte {
	if startsFormula(s) {
		s = "'" + s
	}
	if !csvQuoted.occursIn(s) {
		return append(b, s...)
	}
	b = append(b, '"')
	b = append(b, strings.ReplaceAll(s, `"`, `""`)...)
	return append(b, '"')
}

func startsFormula(s string) bool {
	for _, r := range s {
		switch r {
		case '=', '+', '-', '@', '\t', '\r':
			return true
		}
		if !unicode.IsSpace(r) {
			break
		}
	}
	return false
}
