package reports

import (
	"context"
	"slices"
	"strings"
	"time"

	"observer/queries"
	"observer/reports/render/xlsx"
	"observer/reports/table"
)

const chartedRows = 10

// Workbook returns the selected history as a workbook, and the total behind it.
// Its sheets of usage are from one moment. Their rows stream, and can be read once.
func (s Source) Workbook(ctx context.Context, selection queries.Selection, opts WorkbookOptions) (book xlsx.Workbook, total *Cost, err error) {
	findings, err := s.findingSheets(ctx, selection, opts)
	if err != nil {
		return book, nil, err
	}
	err = s.db.Read(ctx, selection, func(snapshot *queries.Snapshot) error {
		var days *Cost
		for _, sheet := range []struct{ by, title string }{{"day", "Daily"}, {"model", "Models"}, {"project", "Projects"}} {
			if total, err = ReadCost(ctx, snapshot, selection, sheet.by); err != nil {
				return err
			}
			if sheet.by == "day" {
				days = total
				days.fillIdleDays()
			}
			book.Sheets = append(book.Sheets, total.sheet(sheet.title))
		}
		for _, name := range []string{"sessions", "turns"} {
			sheet, err := exportTable(ctx, snapshot, name)
			if err != nil {
				return err
			}
			book.Sheets = append(book.Sheets, sheet)
		}
		book.Sheets = append(book.Sheets, findings...)
		summarize(&book, days, selection)
		return nil
	})
	return book, total, err
}

func summarize(book *xlsx.Workbook, days *Cost, selection queries.Selection) {
	period, total := days.Period, days.Total
	var perDay any
	if count := len(days.Rows); count > 0 {
		period.Since, period.Until = days.Rows[0].Key, days.Rows[count-1].Key
		if total.CostUSD != nil {
			perDay = *total.CostUSD / float64(count)
		}
	}
	writes, cached := total.CacheWrite5mTokens+total.CacheWrite1hTokens, optional(total.cacheEfficacy())
	scope := []string{period.String(), selection.Tool, selection.Project, selection.Model, selection.Team, selection.User, selection.Machine, selection.Account}

	book.Title = "AI coding spend"
	book.Subtitle = strings.Join(slices.DeleteFunc(scope, func(part string) bool { return part == "" }), ", ")
	book.Figures = []xlsx.Figure{
		{Label: "Total cost", Kind: table.USD, Value: total.costCell()},
		{Label: "Cost per day", Kind: table.USD, Value: perDay},
		{Label: "Turns", Kind: table.Count, Value: total.Turns},
		{Label: "Prompt read from cache", Kind: table.Percent, Value: cached},
		{Label: "Input tokens", Kind: table.Tokens, Value: total.InputTokens},
		{Label: "Cache read tokens", Kind: table.Tokens, Value: total.CacheReadTokens},
		{Label: "Cache write tokens", Kind: table.Tokens, Value: writes},
		{Label: "Output tokens", Kind: table.Tokens, Value: total.OutputTokens},
	}
	book.Notes = days.Notes()
	book.Charts = []xlsx.Chart{
		{Title: "Cost by day", Style: xlsx.Columns, Sheet: "day", Category: "day", Value: "cost_usd"},
		{Title: "Cost by model", Style: xlsx.Bars, Sheet: "model", Category: "model", Value: "cost_usd", Rows: chartedRows},
		{Title: "Cost by project", Style: xlsx.Bars, Sheet: "project", Category: "project", Value: "cost_usd", Rows: chartedRows},
	}
}

// maxIdleDays keeps a turn with a wrong date from adding years of empty rows.
const maxIdleDays = 366

// fillIdleDays adds empty rows to a cost by day, so that a chart's axis is even.
func (c *Cost) fillIdleDays() {
	var rows []CostRow
	for i, row := range c.Rows {
		day, previous := row.day(), c.Rows[max(0, i-1)].day()
		for idle := previous.AddDate(0, 0, 1); idle.Before(day) && day.Sub(previous) <= maxIdleDays*24*time.Hour; idle = idle.AddDate(0, 0, 1) {
			rows = append(rows, CostRow{Key: date(idle), Usage: Usage{CostUSD: new(0.0)}})
		}
		rows = append(rows, row)
	}
	c.Rows = rows
}

// day returns the key of a row of a cost by day.
func (r CostRow) day() time.Time {
	day, _ := time.Parse(time.DateOnly, r.Key)
	return day
}

// sheet lays out a cost with one dimension.
func (c *Cost) sheet(title string) table.Table {
	key := dimensionColumn(c.GroupBy[0])
	if key.Name == "day" {
		key.Kind = table.Date
	}
	columns := append([]table.Column{key}, usageColumns...)
	anyUnpriced := len(c.UnpricedModels) > 0
	if anyUnpriced {
		columns = append(columns, table.Column{Name: "unpriced_models", Title: "Unpriced models"})
	}
	cells := func(key any, u Usage, share any) []any {
		return append(append([]any{key}, u.cells(u.costCell(), share)...), strings.Join(u.UnpricedModels, ", "))[:len(columns)]
	}
	return table.Table{
		Name:    key.Name,
		Title:   title,
		Columns: columns,
		Rows: table.Rows(c.Rows, func(row CostRow) []any {
			if key.Kind == table.Date {
				return cells(row.day(), row.Usage, c.share(row.Usage))
			}
			return cells(row.Key, row.Usage, c.share(row.Usage))
		}),
		Total: cells("Total", c.Total, ""),
	}
}
