package codex_test

import (
	"testing"

	"observer/ingest/adapters/codex"
	"observer/ingest/adaptertest"
	"observer/internal/sample"
)

func TestSuite(t *testing.T) { adaptertest.Run(t, codex.Adapter()) }

func FuzzLogs(f *testing.F) { adaptertest.Fuzz(f, codex.Adapter()) }

func BenchmarkScan(b *testing.B) {
	adaptertest.BenchmarkSample(b, codex.Adapter(), sample.Options{CodexShare: 1})
}
