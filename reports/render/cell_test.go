package render

import (
	"math"
	"testing"
	"time"

	"observer/reports/table"
)

func TestCell(t *testing.T) {
	at := time.Date(2026, 9, 14, 1, 2, 3, 4e6, time.FixedZone("", 9*3600))
	tests := []struct {
		kind table.Kind
		cell any
		want string
	}{
		{table.Count, nil, "-"},
		{table.Rate, nil, "unpriced"},
		{table.Count, int64(-123456), "-123,456"},
		{table.Tokens, int64(1234567), "1,234,567"},
		{table.USD, 0.0, "$0.00"},
		{table.USD, 0.004, "<$0.01"},
		{table.USD, -1999.999, "-$2,000.00"},
		{table.USD, "free", "free"},
		{table.Rate, 3.0, "$3.00"},
		{table.Rate, 0.30000000000000004, "$0.30"},
		{table.Rate, 0.01875, "$0.01875"},
		{table.Percent, 0.1234, "12.3%"},
		{table.Number, 1234.5, "1,234.5"},
		{table.Number, 2.0 / 3, "0.666667"},
		{table.Number, 1e-9, "1e-09"},
		{table.Number, math.Inf(-1), "-Inf"},
		{table.Bool, true, "yes"},
		{table.Date, at, "2026-09-14"},
		{table.Time, at, "2026-09-14 01:02:03"},
		{table.Text, []string{"a\n"}, "[a ]"},
	}
	for _, tt := range tests {
		equal(t, Cell(tt.kind, tt.cell), tt.want)
	}
}

func TestPrintable(t *testing.T) {
	for s, want := range map[string]string{
		"plain 日本語 👩‍👩‍👧":        "plain 日本語 👩‍👩‍👧",
		"\x1b]0;title\a\x1b[2J":  "␛]0;title␇␛[2J",
		"a\r\nb\tc\u2028d":       "a  b c d",
		"\u009b\u202e\u2066\x7f": "\uFFFD\uFFFD\uFFFD\uFFFD",
		"\x9b":                   "\uFFFD",
	} {
		equal(t, Printable(s), want)
	}
}
