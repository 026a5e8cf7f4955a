package warehouse

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"observer/ingest/event"
)

// A forced scan that yields to readers replaces whole row groups piecemeal, which
// leaves gaps in DuckDB's row ids. DuckDB 2.0.0 then lost deletes.
func TestLargeReloadsCountEachTurnOnce(t *testing.T) {
	const sources, turnsPerSource, copiedSources = 150, 400, 12
	s, random := newStore(t), rand.New(rand.NewPCG(5, 5))
	for pass := range int64(8) {
		var batches []*event.Batch
		for source := range sources + copiedSources {
			batch := &event.Batch{Cursor: &event.Cursor{Source: event.SourceID(source), Pass: pass}}
			origin := event.Origin{Scope: event.Scope{Session: strconv.Itoa(source)}, At: noon, Replay: source >= sources}
			for n := range turnsPerSource {
				id := fmt.Sprint(source%sources*(1+source/sources*11), " ", n) // a copy is of every twelfth source
				batch.Turns = append(batch.Turns, event.Turn{Origin: origin, ID: id, ResponseID: id, Tokens: event.Tokens{Output: 1 + pass}})
			}
			batches = append(batches, batch)
		}
		for len(batches) > 0 {
			size := min(len(batches), 10+random.IntN(45))
			check(t, loadAll(s, batches[:size]...))
			batches = batches[size:]
		}
		got, err := queryText(s, "select (count(*), count(*) filter (counts), sum(output_tokens) filter (counts)) from turn_rows")
		check(t, err)
		const turns = sources * turnsPerSource
		if want := fmt.Sprintf("(%d, %d, %d)", (sources+copiedSources)*turnsPerSource, turns, turns*(1+pass)); got != want {
			t.Fatalf("after pass %d, rows, turns and tokens are %s, want %s", pass, got, want)
		}
	}
}
