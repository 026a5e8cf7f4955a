package queries

import (
	"sort"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Havana and Santiago change their clocks at midnight, and Lord Howe by half an hour.
var awkwardZones = []string{"UTC", "America/Havana", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Kiritimati", "Europe/Paris"}

func TestDaysAgreeWithTheZoneDatabase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone, err := time.LoadLocation(rapid.SampledFrom(awkwardZones).Draw(t, "zone"))
		if err != nil {
			t.Fatal(err)
		}
		// A day near a change of the clocks, where there is one.
		near := time.Date(2025, time.Month(rapid.IntRange(1, 12).Draw(t, "month")), 1, 0, 0, 0, 0, zone)
		if _, change := near.ZoneBounds(); !change.IsZero() {
			near = change
		}
		at := near.Add(time.Duration(rapid.IntRange(-200, 200).Draw(t, "quarters")) * 15 * time.Minute)

		start := startOfDay(at, zone).In(zone)
		if start.Day() != at.Day() || start.Add(-time.Second).Day() == at.Day() {
			t.Fatalf("the day of %v starts at %v", at, start)
		}
		changes, offsets := zoneOffsets(zone, earliestLog, at.AddDate(0, 1, 0))
		passed := sort.Search(len(changes), func(i int) bool { return changes[i].After(at) })
		if _, want := at.Zone(); offsets[passed-1] != int64(want) {
			t.Fatalf("the offset at %v is %d", at, offsets[passed-1])
		}
	})
}
