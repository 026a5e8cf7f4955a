package mcp

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"
)

// FuzzWellFormed checks that each line that is not blank is either passed on or answered, as JSON.
func FuzzWellFormed(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\r\n\n{\n[1]\n\"text\""))
	f.Fuzz(func(t *testing.T, input []byte) {
		var refusals bytes.Buffer
		passed, err := io.ReadAll(wellFormed(bytes.NewReader(input), &refusals))
		if err != nil {
			t.Fatal(err)
		}
		waiting := 0
		for line := range bytes.Lines(input) {
			waiting += min(1, len(bytes.TrimSpace(line)))
		}
		for line := range bytes.Lines(append(passed, refusals.Bytes()...)) {
			if waiting--; !json.Valid(line) {
				t.Fatalf("%q is not JSON", line)
			}
		}
		if waiting != 0 {
			t.Fatalf("passed %q and answered %q", passed, &refusals)
		}
	})
}
