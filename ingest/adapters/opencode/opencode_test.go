package opencode_test

import (
	"testing"

	"observer/ingest/adapters/opencode"
	"observer/ingest/adaptertest"
)

func TestSuite(t *testing.T) { adaptertest.Run(t, opencode.Adapter()) }

func FuzzLogs(f *testing.F) { adaptertest.Fuzz(f, opencode.Adapter()) }
