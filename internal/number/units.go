package number

import (
	"fmt"
	"time"
)

// Bytes returns a size in decimal units: "12 B", "3.4 kB", "5.6 MB".
func Bytes(bytes int64) string {
	switch {
	case bytes < 1e3:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1e6:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
}

// Duration returns a duration in its two greatest units: "45s", "12m", "3h05m", "2d04h".
func Duration(ms int64) string {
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

// FineDuration is [Duration] for what may be short: "250ms", "4.2s", "2m05s".
func FineDuration(ms int64) string {
	switch {
	case ms < 1000:
		return fmt.Sprintf("%dms", ms)
	case ms < 10_000:
		return fmt.Sprintf("%.1fs", float64(ms)/1000)
	case 60_000 <= ms && ms < 3600_000:
		return fmt.Sprintf("%dm%02ds", ms/60_000, ms/1000%60)
	default:
		return Duration(ms)
	}
}
