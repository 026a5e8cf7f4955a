package pricing

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A row is one record of an embedded CSV file, read by column name. The files
// are part of the program and every test reads them, so a bad cell panics.
type row struct {
	header, cells []string
}

// rows yields the records after the header. A row is valid until the next.
func rows(data string) iter.Seq[row] {
	return func(yield func(row) bool) {
		r := csv.NewReader(strings.NewReader(data))
		r.Comment = '#'
		header := must(r.Read())
		r.ReuseRecord = true
		for {
			cells, err := r.Read()
			if errors.Is(err, io.EOF) || !yield(row{header, must(cells, err)}) {
				return
			}
		}
	}
}

func (r row) text(column string) string {
	return r.cells[slices.Index(r.header, column)]
}

func (r row) number(column string, ifEmpty float64) float64 {
	if cell := r.text(column); cell != "" {
		return must(strconv.ParseFloat(cell, 64))
	}
	return ifEmpty
}

func (r row) date(column string) time.Time {
	if cell := r.text(column); cell != "" {
		return must(time.Parse(time.DateOnly, cell))
	}
	return time.Time{}
}

// hours reads half-open ranges such as "1-4 6-10" into a bit set.
func (r row) hours(column string) uint32 {
	var set uint32
	for span := range strings.FieldsSeq(r.text(column)) {
		from, until, _ := strings.Cut(span, "-")
		set |= 1<<must(strconv.Atoi(until)) - 1<<must(strconv.Atoi(from))
	}
	return set
}

func must[T any](v T, err error) T {
	if err != nil {
		panic("pricing: embedded price list: " + err.Error())
	}
	return v
}
