package codex_test

import (
	"testing"

	"observer/ingest/adapters/codex"
	"observer/ingest/adaptertest"
)

func TestSuite(t *testing.T) { adaptertest.Run(t, codex.Adapter()) }

func FuzzLogs(f *testing.F) { adaptertest.Fuzz(f, codex.Adapter()) }
