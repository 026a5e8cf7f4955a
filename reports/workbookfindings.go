package reports

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"observer/queries"
	"observer/reports/table"
)

// WorkbookOptions are what a workbook's findings need from the config and the clock.
type WorkbookOptions struct {
	Now    time.Time
	Budget BudgetLimits
}

// findingRows is how many rows each list of findings has in a workbook.
const findingRows = 100

// findingSheets returns a sheet for each report that says why, or what to change.
func (s Source) findingSheets(ctx context.Context, selection queries.Selection, opts WorkbookOptions) ([]table.Table, error) {
	now := opts.Now
	var sheets []table.Table
	for _, sheet := range []struct {
		title  string
		report func() (Report, error)
	}{
		{"Analysis", func() (Report, error) {
			return s.Analysis(ctx, selection, AnalysisOptions{Now: now, Sessions: 1, BudgetUSD: opts.Budget.MonthlyUSD})
		}},
		{"Why", func() (Report, error) { return s.Why(ctx, selection, WhyOptions{}) }},
		{"Discover", func() (Report, error) { return s.Discover(ctx, selection, findingRows) }},
		{"Movers", func() (Report, error) { return s.Movers(ctx, selection, now, "model", findingRows) }},
		{"Routing", func() (Report, error) { return s.Routing(ctx, selection, findingRows) }},
		{"Score", func() (Report, error) {
			return s.Score(ctx, selection, ScoreOptions{Sort: ScoreSorts[0], Limit: findingRows})
		}},
		{"Blocks", func() (Report, error) { return s.Blocks(ctx, selection, now, findingRows) }},
		{"Budget", func() (Report, error) { return s.Budget(ctx, selection, now, opts.Budget) }},
		{"Patterns", func() (Report, error) { return s.Patterns(ctx, selection, defaultListed) }},
		{"Learn", func() (Report, error) { return s.Learn(ctx, selection, 1) }},
	} {
		report, err := sheet.report()
		if err != nil {
			return nil, fmt.Errorf("the %s sheet: %w", sheet.title, err)
		}
		sheets = append(sheets, titled(report.Records(), sheet.title))
		debug.FreeOSMemory() // or what one report leaves behind adds to the next one's peak
	}
	return sheets, nil
}

// titled gives a table for programs the headings and number formats of a sheet.
func titled(t table.Table, title string) table.Table {
	var optional []int // amounts that may not apply, and must not read as unpriced
	for i := range t.Columns {
		column := &t.Columns[i]
		column.Title = titleOf(column.Name)
		if column.Kind == table.Number && strings.HasSuffix(column.Name, "_usd") {
			column.Kind, optional = table.USD, append(optional, i)
		}
	}
	rows := t.Rows
	t.Title, t.Rows = title, func(yield func([]any, error) bool) {
		for row, err := range rows {
			for _, i := range optional {
				if err == nil && row[i] == nil {
					row[i] = ""
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
	return t
}
