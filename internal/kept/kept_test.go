package kept

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func keep(t *testing.T, s Store, text string) string {
	t.Helper()
	id, err := s.Keep(text)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func TestKeptTextIsScrubbedAndCapped(t *testing.T) {
	s := In(t.TempDir())
	if got, _ := s.Read(keep(t, s, "one\npassword=hunter2hunter2\n")); got != "one\npassword=[REDACTED]\n" {
		t.Errorf("got %q", got)
	}
	got, _ := s.Read(keep(t, s, "first\n"+strings.Repeat("a line\n", MaxBytes/6)+"last\n"))
	if len(got) > MaxBytes || !strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "last\n") {
		t.Errorf("a long output kept %d bytes, or lost an end", len(got))
	}
}

func TestOutputsKeptLongestAgoGoFirst(t *testing.T) {
	s := In(t.TempDir())
	put := func(text string, size int64, age time.Duration) string {
		id := keep(t, s, text)
		path, at := filepath.Join(s.Dir(), id), time.Now().Add(-age)
		if os.Truncate(path, size) != nil || os.Chtimes(path, at, at) != nil {
			t.Fatal("cannot set up", path)
		}
		return id
	}
	want := map[string]bool{
		put("expired", 1, maxAge+time.Hour):          false,
		put("renewed", 1, 3*time.Hour):               true,
		put("older", maxTotalBytes/2, 2*time.Hour):   false,
		put("newer", maxTotalBytes/2+1, 1*time.Hour): true,
	}
	keep(t, s, "renewed")
	keep(t, s, "latest")
	for id, isKept := range want {
		if _, err := os.Stat(filepath.Join(s.Dir(), id)); (err == nil) != isKept {
			t.Errorf("%s: want kept %v, got %v", id, isKept, err)
		}
	}
}
