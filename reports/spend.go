package reports

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"observer/queries"
	"observer/reports/render"
	"observer/reports/table"
)

// A spendPart is a row of spend.sql.
type spendPart struct {
	costPart
	Span         string    `json:"span"`
	Hour         time.Time `json:"hour"`
	LastAt       time.Time `json:"last_at"`
	SurchargeUSD float64   `json:"surcharge_usd"`
	LongTurns    int64     `json:"long_turns"`
}

// The values of a part's Span.
const (
	currentSpan  = "current"
	previousSpan = "previous"
)

// A tally adds up parts, and keeps apart those with a known cost, from which alone a rate can come.
type tally struct{ all, priced Usage }

func (t *tally) add(part spendPart) {
	t.all.add(part.labelled())
	if part.CostUSD != nil {
		t.priced.add(part.Usage)
	}
}

func (u Usage) promptTokens() int64 {
	return u.InputTokens + u.CacheReadTokens + u.CacheWrite5mTokens + u.CacheWrite1hTokens
}

// isEmpty reports whether nothing was added to u.
func (u Usage) isEmpty() bool { return u.Turns == 0 && u.CostUSD == nil && len(u.UnpricedModels) == 0 }

// isFloor reports whether the cost leaves something out.
func (u Usage) isFloor() bool { return len(u.UnpricedModels) > 0 || u.UnrecordedTurns > 0 }

// orFree returns u, with a cost of 0 rather than an unknown one if nothing was used.
func (u Usage) orFree() Usage {
	if u.isEmpty() {
		u.CostUSD = new(0.0)
	}
	return u
}

// A debut is a row of debuts.sql.
type debut struct {
	Tool    string    `json:"tool"`
	Model   string    `json:"model"`
	FirstAt time.Time `json:"first_at"`
}

// firstUse returns the day of a tool's first turn, or with no tool of any turn.
// It is zero if there is none.
func firstUse(debuts []debut, tool string) time.Time {
	if i := slices.IndexFunc(debuts, func(d debut) bool { return tool == "" || d.Tool == tool }); i >= 0 {
		return dayOf(debuts[i].FirstAt)
	}
	return time.Time{}
}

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

// ratio returns part / whole, or nil if there is no whole.
func ratio[N int64 | float64](part, whole N) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// optional returns a cell that is nil where the number is.
func optional(number *float64) any {
	if number == nil {
		return nil
	}
	return *number
}

func money(cell any) string { return render.Cell(table.USD, cell) }

// roughly returns an amount that is too uncertain for cents to mean much.
func roughly(usd float64) string {
	if usd < 10 {
		return money(usd)
	}
	return "$" + render.Cell(table.Count, int64(math.Round(usd)))
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", share*100) }

// readDebuts returns the store's debuts, oldest first.
func readDebuts(ctx context.Context, snapshot *queries.Snapshot) ([]debut, error) {
	return queries.All[debut](ctx, snapshot, "debuts", nil)
}

// gaps says what the cost leaves out.
func (u Usage) gaps() []string {
	return Usage{UnrecordedTurns: u.UnrecordedTurns, UnpricedTokens: u.UnpricedTokens, UnpricedModels: u.UnpricedModels}.notes()
}
