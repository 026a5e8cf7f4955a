package main

import (
	"sync"

	"observer/ingest"
	"observer/ingest/adapters/claudecode"
	"observer/ingest/adapters/cline"
	"observer/ingest/adapters/codex"
	"observer/ingest/adapters/copilot"
	"observer/ingest/adapters/cursor"
	"observer/ingest/adapters/gemini"
	"observer/ingest/adapters/opencode"
	"observer/ingest/adapters/pi"
	"observer/ingest/event"
	"observer/ingest/spool"
)

// adapters returns an adapter for every tool that observer reads. Those with hooks,
// and the clients of the proxy, have a spool among their logs.
func adapters() []ingest.Adapter {
	return []ingest.Adapter{
		spool.With(claudecode.Adapter()),
		spool.With(codex.Adapter()),
		spool.With(cursor.Adapter()),
		cline.Adapter(),
		cline.RooAdapter(),
		cline.KiloAdapter(),
		copilot.Adapter(),
		opencode.Adapter(),
		pi.OpenClawAdapter(),
		pi.Adapter(),
		spool.With(gemini.Adapter()),
		spool.With(ingest.Adapter{Tool: event.OtherTool, Roots: func(ingest.Env) []string { return nil }}),
	}
}

var toolNames = sync.OnceValue(func() (names []string) {
	for _, adapter := range adapters() {
		names = append(names, adapter.Tool)
	}
	return names
})
