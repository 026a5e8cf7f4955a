package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"observer/internal/sample"
	"observer/reports"
)

func (h history) mustRun(t *testing.T, args ...string) []byte {
	cmd := h.command("observer", args...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("%v: %v\n%s", args, err, out)
	}
	return out
}

func TestKilledPruneLosesNoUsage(t *testing.T) {
	t.Parallel()
	h := newHistory(t, sample.Options{Seed: 5, Bytes: 8e6})
	h.requireTotals(t)
	h.removeLogs(t)
	random, whole := rand.New(rand.NewPCG(5, 6)), time.Duration(0)
	for round := range 5 {
		prune := h.command("observer", "prune")
		prune.Env = append(prune.Env, "OBSERVER_OBSERVER_RETENTION_TEXT_DAYS="+strconv.Itoa(50-10*round))
		began := time.Now()
		if err := prune.Start(); err != nil {
			t.Fatal(err)
		}
		survives := round == 0 || round == 4
		if !survives {
			time.Sleep(whole/2 + time.Duration(random.Int64N(int64(whole/2))))
			_ = prune.Process.Kill() // it may have ended
		}
		if err := prune.Wait(); survives && err != nil {
			t.Fatal(err)
		} else if survives {
			whole = time.Since(began)
		}
		h.requireTotals(t)
	}
	h.requireCounts(t)
	h.mustRun(t, "doctor")
}

// removeLogs leaves the store as the only copy.
func (h history) removeLogs(t *testing.T) {
	for _, folder := range []string{".claude", ".codex"} {
		if err := os.RemoveAll(filepath.Join(h.home, folder)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBackupIsWholeWhileOthersWrite(t *testing.T) {
	t.Parallel()
	h := newHistory(t, sample.Options{Seed: 6, Bytes: 8e6})
	h.requireTotals(t)
	restored := history{t.TempDir(), h.truth}
	folder := filepath.Join(restored.home, ".observer")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	var processes sync.WaitGroup
	for range 2 {
		processes.Go(func() { h.mustRun(t, "backfill", "--all") })
	}
	h.mustRun(t, "backup", "--no-scan", filepath.Join(folder, "observer.duckdb"))
	processes.Wait()
	restored.requireTotals(t)
	restored.requireCounts(t)
}

func TestGeneratedHistoryIsHealthy(t *testing.T) {
	t.Parallel()
	h := newHistory(t, sample.Options{Seed: 7, Bytes: 4e6})
	h.mustRun(t, "scan")
	var diagnosis reports.Diagnosis
	if err := json.Unmarshal(h.mustRun(t, "doctor", "--json"), &diagnosis); err != nil || diagnosis.Warnings > 0 || len(diagnosis.Findings) == 0 {
		t.Errorf("got %+v, %v", diagnosis, err)
	}
}
