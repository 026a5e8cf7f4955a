package main

import (
	"observer/ingest"
	"observer/ingest/adapters/claudecode"
	"observer/ingest/adapters/cline"
	"observer/ingest/adapters/codex"
	"observer/ingest/adapters/copilot"
	"observer/ingest/adapters/cursor"
	"observer/ingest/adapters/gemini"
	"observer/ingest/adapters/opencode"
	"observer/ingest/adapters/pi"
)

// adapters returns an adapter for every tool that observer reads.
func adapters() []ingest.Adapter {
	return []ingest.Adapter{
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
	}
}

func toolNames() []string {
	var names []string
	for _, adapter := range adapters() {
		names = append(names, adapter.Tool)
	}
	return names
}
