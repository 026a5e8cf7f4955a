package ingest

import "observer/ingest/event"

// Saving records an output that was shortened.
func (r *Recorder) Saving(saving event.Saving) { r.batch.Savings = append(r.batch.Savings, saving) }
