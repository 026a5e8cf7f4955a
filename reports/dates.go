package reports

import (
	"cmp"
	"slices"
	"time"

	"observer/queries"
)

// Layouts of a time in a table.
const (
	dayAndMinute = "Jan 02 15:04"
	minuteLayout = "2006-01-02 15:04"
)

// dayOf returns t's date in the form that a selection and a query have dates.
func dayOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// daysFrom returns how many days there are from one date up to, but not including, another.
func daysFrom(first, end time.Time) int { return int((end.Unix() - first.Unix()) / (24 * 60 * 60)) }

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }

// untilToday returns the selection with no days that are still to come.
func untilToday(selection queries.Selection, now time.Time) queries.Selection {
	today := dayOf(now.In(selection.Zone))
	selection.Until = later(selection.Since, earlier(cmp.Or(selection.Until, today), today))
	return selection
}

func date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.DateOnly)
}

func momentText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format("2006-01-02 15:04:05 MST")
}
