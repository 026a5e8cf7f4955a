package main

import (
	"slices"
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

// adapters returns an adapter for every tool that observer reads. The skipped ones
// look in none of their usual folders.
func adapters(skipped ...string) []ingest.Adapter {
	noFolders := func(ingest.Env) []string { return nil }
	// Tools with hooks, and the clients of the proxy, have a spool among their logs.
	spooled := []string{"claude-code", "codex", "cursor", "gemini-cli", event.OtherTool}
	all := []ingest.Adapter{
		claudecode.Adapter(),
		codex.Adapter(),
		cursor.Adapter(),
		cline.Adapter(),
		cline.RooAdapter(),
		cline.KiloAdapter(),
		copilot.Adapter(),
		opencode.Adapter(),
		pi.OpenClawAdapter(),
		pi.Adapter(),
		gemini.Adapter(),
		{Tool: event.OtherTool, Roots: noFolders},
	}
	for i := range all {
		if slices.Contains(skipped, all[i].Tool) {
			all[i].Roots = noFolders
		}
		if slices.Contains(spooled, all[i].Tool) {
			all[i] = spool.With(all[i])
		}
	}
	return all
}

var toolNames = sync.OnceValue(func() (names []string) {
	for _, adapter := range adapters() {
		names = append(names, adapter.Tool)
	}
	return names
})
