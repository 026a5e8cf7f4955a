package reports

import "fmt"

func timeOrUnknown[T int64 | float64](ms *T) string {
	if ms == nil {
		return "unknown"
	}
	return fineTime(int64(*ms))
}

// fineTime is [lengthOfTime] for what may be short: "250ms", "4.2s", "2m05s".
func fineTime(ms int64) string {
	switch {
	case ms < 1000:
		return fmt.Sprintf("%dms", ms)
	case ms < 10_000:
		return fmt.Sprintf("%.1fs", float64(ms)/1000)
	case 60_000 <= ms && ms < 3600_000:
		return fmt.Sprintf("%dm%02ds", ms/60_000, ms/1000%60)
	default:
		return lengthOfTime(ms)
	}
}
