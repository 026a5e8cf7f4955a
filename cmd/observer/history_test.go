package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"observer/internal/sample"
	"observer/reports"
)

// A history is a generated home folder whose true totals are known.
type history struct {
	home  string
	truth sample.Truth
}

func newHistory(t testing.TB, options sample.Options) history {
	home := t.TempDir()
	truth, err := sample.Write(t.Context(), home, options)
	if err != nil {
		t.Fatal(err)
	}
	return history{home, truth}
}

// command returns a command that sees nothing of the real environment.
func (h history) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = []string{"HOME=" + h.home, "USERPROFILE=" + h.home, "TZ=UTC"}, h.home
	return cmd
}

func (h history) report(t *testing.T, report any, args ...string) {
	cmd := h.command("observer", append(args, "--since", "2000-01-01", "--json")...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, report)
	}
	if err != nil {
		t.Errorf("%v: %v", args, err)
	}
}

// requireTotals checks each model's tokens, and returns the total cost.
func (h history) requireTotals(t *testing.T) float64 {
	var cost reports.Cost
	h.report(t, &cost, "cost")
	if len(cost.Rows) != len(h.truth.ByModel) || cost.Total.CostUSD == nil {
		t.Errorf("got %+v, want %d priced models", cost, len(h.truth.ByModel))
		return 0
	}
	for _, row := range cost.Rows {
		got := sample.Tokens{Input: row.InputTokens, CacheRead: row.CacheReadTokens, CacheWrite5m: row.CacheWrite5mTokens, CacheWrite1h: row.CacheWrite1hTokens, Output: row.OutputTokens}
		if want := h.truth.ByModel[row.Key]; got != want {
			t.Errorf("%s: got %+v, want %+v", row.Key, got, want)
		}
	}
	return *cost.Total.CostUSD
}

func (h history) requireCounts(t *testing.T) {
	var status reports.Status
	h.report(t, &status, "status")
	c, truth := status.Counts, h.truth
	got := [...]int{int(c.Sessions), int(c.Subagents), int(c.Turns), int(c.ToolCalls), int(c.FailedToolCalls), int(c.Compactions), int(c.SkippedLines)}
	if want := [...]int{truth.Sessions, truth.Subagents, truth.Turns, truth.ToolCalls, truth.FailedToolCalls, truth.Compactions, 0}; got != want {
		t.Errorf("got counts %v, want %v", got, want)
	}
}

func TestEightProcessesAgree(t *testing.T) {
	t.Parallel()
	h := newHistory(t, sample.Options{Seed: 1, Bytes: 40e6})
	var processes sync.WaitGroup
	var totals [8]float64
	for i := range totals {
		processes.Go(func() {
			if i%3 == 0 {
				if out, err := h.command("observer", "scan", "--force").CombinedOutput(); err != nil {
					t.Errorf("scan: %v: %s", err, out)
				}
			}
			totals[i] = h.requireTotals(t)
		})
	}
	processes.Wait()
	for _, total := range totals {
		if total != totals[0] {
			t.Fatalf("the totals differ: %v", totals)
		}
	}
	h.requireCounts(t)
}

func TestNextRunCompletesAKilledScan(t *testing.T) {
	t.Parallel()
	h := newHistory(t, sample.Options{Seed: 2, Bytes: 40e6})
	began := time.Now()
	h.requireTotals(t)
	whole, random := time.Since(began), rand.New(rand.NewPCG(3, 4))

	for round := range 8 {
		if round%2 == 0 { // else it dies while replacing rows
			if err := os.RemoveAll(filepath.Join(h.home, ".observer")); err != nil {
				t.Fatal(err)
			}
		}
		scan := h.command("observer", "scan", "--force")
		if err := scan.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(whole))))
		_ = scan.Process.Signal([]os.Signal{syscall.SIGKILL, syscall.SIGKILL, os.Interrupt}[round%3]) // it may have ended
		_ = scan.Wait()
		h.requireTotals(t)
	}
	h.requireCounts(t)
}
