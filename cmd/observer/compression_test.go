//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"observer/ingest/event"
	"observer/ingest/spool"
)

func TestMetricsHaveSavings(t *testing.T) {
	t.Parallel()
	e := startExporter(t)
	for _, model := range []string{"claude-haiku-4-5", "homegrown"} { // $1 a million, and unpriced
		turn := event.Turn{ID: model, Model: model, Tokens: event.Tokens{Input: 10}}
		turn.Tool, turn.At = event.OtherTool, time.Now()
		saved := event.Saved{Bytes: 8000, NewBytes: 8000, NewResults: 2, NewOriginalBytes: 9000}
		must(e, spool.In(e.dir).Append(t.Context(), turn.Tool, spool.Record{Calls: []event.Call{{Turn: turn, Saved: saved}}}))
	}
	const priced, unpriced = `{layer="conversation",model="claude-haiku-4-5"} `, `{layer="conversation",model="homegrown"} `
	page := e.scrape("compression_saved_usd"+priced+"0.002", "compression_saved_tokens"+priced+"2000", "compression_sent_bytes"+priced+"1000",
		"compression_saved_bytes"+unpriced+"8000", "compression_uncosted_results"+unpriced+"2")
	if strings.Contains(page, "compression_saved_usd"+unpriced) {
		t.Error("an unpriced model has dollars")
	}
	e.stop(os.Interrupt)
}
