package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestWrite(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(file, []byte("old"), 0o640), os.Symlink(file, link)); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(file)
	for _, tt := range []struct {
		failure error
		want    string
	}{{io.ErrShortWrite, "old"}, {nil, "new"}} {
		err := Write(link, 0o600, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, tt.failure)
		})
		content, _ := os.ReadFile(file)
		info, _ := os.Stat(file)
		entries, _ := os.ReadDir(dir)
		if !errors.Is(err, tt.failure) || string(content) != tt.want || info.Mode() != before.Mode() || len(entries) != 2 {
			t.Errorf("got %v, %q, %v and %d files; want %v and %q", err, content, info.Mode(), len(entries), tt.failure, tt.want)
		}
	}
}
