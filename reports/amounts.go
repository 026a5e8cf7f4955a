package reports

import (
	"fmt"
	"math"
	"time"

	"observer/reports/render"
	"observer/reports/table"
)

func byteSize(bytes int64) string {
	switch {
	case bytes < 1e3:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1e6:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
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

// dollars is money for a sentence.
func dollars(usd float64) string {
	if usd < 0.005 {
		return "under $0.01"
	}
	return money(usd)
}

// atLeast shows an amount that may be unknown, or only a floor.
func atLeast(usd *float64, isFloor bool) string {
	switch {
	case usd == nil:
		return "unknown"
	case isFloor && *usd < 0.005: // which money shows as a ceiling
		return "≥$0.00"
	case isFloor:
		return "≥" + money(*usd)
	default:
		return money(*usd)
	}
}

// lengthOfTime returns a duration in its two greatest units: "45s", "12m", "3h05m", "2d04h".
func lengthOfTime(ms int64) string {
	switch d := time.Duration(ms) * time.Millisecond; {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 24*time.Hour:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d/time.Minute%60)
	default:
		return fmt.Sprintf("%dd%02dh", d/time.Hour/24, d/time.Hour%24)
	}
}
