package main

import (
	"observer/ingest"
	"observer/ingest/adapters/claudecode"
	"observer/ingest/adapters/codex"
)

// adapters returns an adapter for every tool that observer reads.
func adapters() []ingest.Adapter {
	return []ingest.Adapter{
		claudecode.Adapter(),
		codex.Adapter(),
	}
}

func toolNames() []string {
	var names []string
	for _, adapter := range adapters() {
		names = append(names, adapter.Tool)
	}
	return names
}
