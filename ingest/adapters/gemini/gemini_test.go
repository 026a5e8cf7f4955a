package gemini_test

import (
	"testing"

	"observer/ingest/adapters/gemini"
	"observer/ingest/adaptertest"
)

func TestSuite(t *testing.T) { adaptertest.Run(t, gemini.Adapter()) }

func FuzzLogs(f *testing.F) { adaptertest.Fuzz(f, gemini.Adapter()) }
