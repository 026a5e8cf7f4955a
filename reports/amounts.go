package reports

import (
	"fmt"
	"math"

	"observer/internal/number"
	"observer/reports/render"
	"observer/reports/table"
)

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

// dollars is money for a sentence.
func dollars(usd float64) string {
	if usd < 0.005 {
		return "under $0.01"
	}
	return money(usd)
}

// marked shows an amount with "~" if a part of it is estimated, and with "≥" if it
// leaves out unpriced or unrecorded usage.
func marked(usd *float64, estimatedUSD float64, isFloor bool) string {
	if usd == nil {
		return "unknown"
	}
	text := money(*usd)
	if isFloor && *usd < 0.005 { // which money shows as a ceiling
		text = money(0.0)
	}
	if estimatedUSD > 0 {
		text = "~" + text
	}
	if isFloor {
		text = "≥" + text
	}
	return text
}

func timeOrUnknown[T int64 | float64](ms *T) string {
	if ms == nil {
		return "unknown"
	}
	return number.FineDuration(int64(*ms))
}

func orUnknown[T any](value *T) any {
	if value == nil {
		return "unknown"
	}
	return *value
}
