package ingest

import "observer/ingest/event"

// Completed records a tool call that has its result already. Its Output stands for
// all that the model was given, of which only excerpt is left.
func (r *Recorder) Completed(action event.Action, excerpt []byte) {
	r.keep(action.Output.Hash, excerpt, r.excerptBytes)
	r.Call(action)
	r.close(len(r.Calls) - 1)
}
