package queries

import (
	"cmp"
	"time"
)

// A Selection is the part of the history that a report covers. Empty fields select everything.
type Selection struct {
	// Since and Until are the first and last local days. Only their dates count.
	Since, Until time.Time
	Zone         *time.Location

	Tool    string
	Project string // a root, a folder in it, or its last elements
	Model   string
}

// No coding tool wrote logs before this. A broken clock can date one earlier,
// and it then gets the zone's offset of this time.
var earliestLog = time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)

func (s Selection) parameters() Args {
	since := cmp.Or(s.Since, time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC))
	until := cmp.Or(s.Until, time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC))
	from, to := since.AddDate(0, 0, -2), until.AddDate(0, 0, 3)
	if from.Before(earliestLog) {
		from = earliestLog
	}
	if horizon := time.Now().AddDate(1, 0, 0); to.After(horizon) {
		to = horizon
	}
	changes, offsets := zoneOffsets(s.Zone, from, to)
	return Args{
		"since": since.Format(time.DateOnly), "until": until.Format(time.DateOnly),
		"zone_changes": changes, "zone_offsets": offsets,
		"tool": orNull(s.Tool), "project": orNull(s.Project),
	}
}

// zoneOffsets returns the zone's offsets in seconds between from and to, and the
// time that each holds from. The first holds from the beginning of time.
func zoneOffsets(zone *time.Location, from, to time.Time) (changes []time.Time, offsets []int64) {
	changes = []time.Time{time.Time{}.AddDate(-1, 0, 0)}
	for at := from.In(zone); ; {
		_, offset := at.Zone()
		offsets = append(offsets, int64(offset))
		_, end := at.ZoneBounds()
		if end.IsZero() || end.After(to) {
			return changes, offsets
		}
		if !end.After(at) { // at the turn of a year, a zone given by a rule can report the same end again
			end = at.Add(time.Hour)
		}
		changes, at = append(changes, end.UTC()), end
	}
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
