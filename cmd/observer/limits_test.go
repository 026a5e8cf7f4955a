//go:build linux

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"observer/internal/sample"
)

func TestInputPastALimitIsSkippedInBoundedMemory(t *testing.T) {
	const lines, document = ".claude/projects/p/big.jsonl", ".claude/projects/p/agent-a.meta.json"
	dense := []byte(`{"a":[` + strings.Repeat("[0],", 4_100_000) + "0]}\n")
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	for _, c := range []struct {
		name, path, reason string
		content            []byte
		holeBytes          int64 // of zeros after the content, which take no room
	}{
		{"long line", lines, "big.jsonl:1: it is larger than 256 MB", nil, 1 << 30},
		{"large document", document, "meta.json: it is larger than 256 MB", nil, 1 << 30},
		{"dense line", lines, "big.jsonl:1: it has more than 8 million commas", dense, 0},
		{"dense document", document, "meta.json: it has more than 8 million commas", dense, 0},
		{"nesting", lines, "nested more than 300 deep", []byte(strings.Repeat(`{"a":`, 1e6) + "1" + strings.Repeat("}", 1e6) + "\n"), 0},
		{"expansion", ".codex/sessions/rollout-x.jsonl.zst", "expands to more than 1000 times", bytes.Repeat(encoder.EncodeAll(bytes.Repeat([]byte("\n"), 8<<20), nil), 20), 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, sample.Options{Seed: 12, Bytes: 1})
			path := filepath.Join(h.home, c.path)
			must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			must(t, os.WriteFile(path, c.content, 0o600))
			must(t, os.Truncate(path, int64(len(c.content))+c.holeBytes))

			observer, err := exec.LookPath("observer")
			must(t, err)
			capped := h.command("prlimit", "--data=1500000000", observer, "scan")
			if out, err := capped.CombinedOutput(); err != nil || !strings.Contains(string(out), c.reason) {
				t.Errorf("got %v: %.500s\nwant %q", err, out, c.reason)
			}
			h.requireTotals(t)
		})
	}
}
