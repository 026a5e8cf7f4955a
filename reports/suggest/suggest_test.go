package suggest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"observer/internal/atomicfile"
)

func TestAnEditMadeSinceThePlanIsKept(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "CLAUDE.md")
	if err := os.WriteFile(path, []byte(startMarker+"\n"+endMarker+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	edits, err := Remove(Options{Dir: dir, Target: "claude"})
	if err := errors.Join(err, os.WriteFile(path, []byte("mine"), 0o600)); err != nil {
		t.Fatal(err)
	}
	err = edits[0].Apply()
	if text, _ := os.ReadFile(path); !errors.Is(err, atomicfile.ErrChanged) || string(text) != "mine" {
		t.Errorf("got error %v, and the file holds %q", err, text)
	}
}
