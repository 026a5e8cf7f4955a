package reports

import (
	"fmt"
	"testing"
	"time"

	"observer/ingest/event"
)

func TestBlocks(t *testing.T) {
	codex := newConversation("codex", "c")
	reading := func(label string, minutes int64, used float64, resets time.Time) {
		origin, id := codex.next()
		codex.Markers = append(codex.Markers, event.Marker{
			Origin: origin, ID: id, Kind: event.RateLimit, Label: label, WindowMinutes: minutes, UsedPercent: used, ResetsAt: resets,
		})
	}
	codex.spend(march(1, 17), 9)                     // opens a window that ends before the period
	codex.spend(march(1, 21), 9)                     // and so does not open one
	codex.spend(march(1, 22).Add(40*time.Minute), 1) // opens one on the hour
	reading("primary", 300, 80, march(2, 3))
	reading("secondary", 10080, 95, march(6, 0))
	codex.spend(march(2, 2), 2)
	reading("primary", 300, 12, march(2, 3))
	claude := newConversation("claude-code", "s")
	claude.spend(march(2, 2).Add(-time.Second), 6)

	b, err := sourceOf(t, codex, claude).Blocks(t.Context(), marchDays(2, 2), march(2, 4), 10)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range b.Rows {
		got = append(got, fmt.Sprintln(r.Tool, r.StartAt.Format("15:04"), *r.CostUSD, optional(r.PeakLimitPercent),
			optional(r.TokensPerMinute), optional(r.BurnUSDPerHour), optional(r.ProjectedUSD)))
	}
	for _, r := range b.Limits {
		got = append(got, fmt.Sprintln(r.Name, r.UsedPercent, r.HasReset))
	}
	requireSame(t, "blocks and limits", got, []string{
		"codex 22:00 3 80 <nil> <nil> <nil>\n",
		"claude-code 02:00 6 <nil> 2000 3 15\n", // $6 in two hours, with three to go
		"primary 12 true\n",
		"secondary 95 false\n",
	})
}
