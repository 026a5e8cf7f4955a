package adaptertest

import (
	"testing"

	"observer/ingest"
	"observer/ingest/event"
)

// Rescanner returns a function that scans the home folder dir, with no store, and
// returns what was new since its last call.
func Rescanner(t testing.TB, adapter ingest.Adapter, dir string) func() []*event.Batch {
	sink := new(Memory)
	h := &home{t: t, scanner: newScanner(adapter, dir, sink)}
	return func() []*event.Batch {
		sink.Batches = nil
		h.scan()
		return sink.Batches
	}
}
