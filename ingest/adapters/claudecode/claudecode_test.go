package claudecode_test

import (
	"testing"

	"observer/ingest/adapters/claudecode"
	"observer/ingest/adaptertest"
)

func TestSuite(t *testing.T) { adaptertest.Run(t, claudecode.Adapter()) }

func FuzzLogs(f *testing.F) { adaptertest.Fuzz(f, claudecode.Adapter()) }
