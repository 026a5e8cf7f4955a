package background

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// TestMain makes the test binary, given "job" and a folder, leave a file there.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "job" {
		_, _ = os.MkdirTemp(os.Args[2], "run") // the test misses it
		return
	}
	m.Run()
}

func TestManyStartsMakeOneRun(t *testing.T) {
	runs := t.TempDir()
	job := Job{Lock: filepath.Join(t.TempDir(), "new", "lock"), Rest: time.Hour}
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			if err := job.Start("job", runs); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	var found []os.DirEntry
	for tries := 0; len(found) == 0 && tries < 200; tries++ {
		time.Sleep(100 * time.Millisecond)
		found, _ = os.ReadDir(runs)
	}
	if len(found) != 1 {
		t.Errorf("got %d runs, want 1", len(found))
	}
}

func TestRunsDoNotOverlapOrLast(t *testing.T) {
	job := Job{Lock: filepath.Join(t.TempDir(), "lock"), Timeout: time.Millisecond}
	err := job.Run(t.Context(), func(ctx context.Context) error {
		if err := job.Run(t.Context(), func(context.Context) error { return errors.New("ran twice") }); err != nil {
			return err
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a timeout", err)
	}
}
