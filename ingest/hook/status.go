package hook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
	"observer/ingest/spool"
)

// A Status is what Claude Code tells its status line. What it leaves out is zero.
type Status struct {
	Model          string
	SessionUSD     *float64
	ContextPercent *float64
	Limits         []event.Marker // whose windows have not ended
}

var limitWindows = []struct {
	name    string
	minutes int64
}{{"five_hour", 5 * 60}, {"seven_day", 7 * 24 * 60}}

// DecodeStatus interprets a status line's payload, which may be nil.
func DecodeStatus(payload *fastjson.Value, at time.Time) Status {
	status := Status{
		Model:          ingest.String(payload, "model", "display_name"),
		SessionUSD:     amount(payload.Get("cost", "total_cost_usd")),
		ContextPercent: amount(payload.Get("context_window", "used_percentage")),
	}
	for _, window := range limitWindows {
		limit := payload.Get("rate_limits", window.name)
		used, resets := amount(limit.Get("used_percentage")), ingest.Count(limit, "resets_at")
		if used == nil || resets > 0 && resets <= at.Unix() {
			continue
		}
		marker := event.Marker{
			Origin: originOf(payload, at), ID: fmt.Sprintf("claude-code %s %d %g", window.name, resets, *used),
			Kind: event.RateLimit, Label: window.name, UsedPercent: *used, WindowMinutes: window.minutes,
		}
		if resetsAt := time.Unix(resets, 0).UTC(); resets > 0 && resetsAt.Year() <= 9999 {
			marker.ResetsAt = resetsAt
		}
		status.Limits = append(status.Limits, marker)
	}
	return status
}

// amount returns v if it is a plausible number of dollars or percent, or else nil.
func amount(v *fastjson.Value) *float64 {
	if n := v.GetFloat64(); v != nil && v.Type() == fastjson.TypeNumber && n >= 0 && n < 1e6 {
		return &n
	}
	return nil
}

// rememberedReadings is more than one, because each open session keeps repeating
// the last reading that it got, however old.
const rememberedReadings = 256

// SpoolLimits appends the readings of s that are new.
func (s Status) SpoolLimits(ctx context.Context, to spool.Spool) error {
	const tool = "claude-code"
	path := filepath.Join(to.Dir(tool), "limits")
	text, _ := os.ReadFile(path) // without it a reading is spooled again, and still stored once
	seen := strings.Split(string(text), "\n")
	var record spool.Record
	for _, limit := range s.Limits {
		if !slices.Contains(seen, limit.ID) {
			record.Markers, seen = append(record.Markers, limit), append(seen, limit.ID)
		}
	}
	if record.IsEmpty() {
		return nil
	}
	if err := to.Append(ctx, tool, record); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Join(seen[max(0, len(seen)-rememberedReadings):], "\n")), 0o600)
}
