package sample_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"observer/internal/sample"
)

var end = time.Date(2026, time.December, 16, 15, 0, 0, 0, time.UTC)

// write returns a history's truth, and its files by relative path.
func write(t *testing.T, o sample.Options) (sample.Truth, map[string][]byte) {
	t.Helper()
	home := t.TempDir()
	truth, err := sample.Write(t.Context(), home, o)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	err = fs.WalkDir(os.DirFS(home), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(filepath.Join(home, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return truth, files
}

func TestSeedDecidesTheFiles(t *testing.T) {
	o := sample.Options{Seed: 1, Bytes: 4 << 20, End: end}
	_, first := write(t, o)
	if _, again := write(t, o); !maps.EqualFunc(first, again, bytes.Equal) {
		t.Error("the same options gave different files")
	}
	o.Seed++
	if _, other := write(t, o); maps.EqualFunc(first, other, bytes.Equal) {
		t.Error("another seed gave the same files")
	}
}

func TestReaderReachesTheTruth(t *testing.T) {
	want, files := write(t, sample.Options{Seed: 1, Bytes: 24 << 20, End: end, MeanTurns: 25})
	got := read(t, files)
	if got.forks == 0 || want.Subagents == 0 || want.Compactions == 0 || want.StaleReads == 0 || want.FailedToolCalls == 0 {
		t.Errorf("the history lacks a feature: %d forks, %+v", got.forks, want)
	}
	if len(files) != want.Files || got.bytes != want.Bytes || len(got.turns) != want.Turns {
		t.Errorf("read %d files, %d bytes, %d turns; want %d, %d, %d", len(files), got.bytes, len(got.turns), want.Files, want.Bytes, want.Turns)
	}
	if !reflect.DeepEqual(got.byModel, want.ByModel) {
		t.Errorf("tokens by model = %+v, want %+v", got.byModel, want.ByModel)
	}
	var total sample.Tokens
	for _, tokens := range got.byModel {
		total = add(total, tokens, 1)
	}
	if total != want.Tokens {
		t.Errorf("tokens = %+v, want %+v", total, want.Tokens)
	}
}

func TestLastWeekIsPopulatedUpToEnd(t *testing.T) {
	zone := time.FixedZone("east", 9*60*60)
	for _, clock := range []time.Duration{0, time.Minute, 9 * time.Hour, 24*time.Hour - time.Second} {
		t.Run(clock.String(), func(t *testing.T) {
			end := time.Date(2026, time.December, 13, 0, 0, 0, 0, zone).Add(clock)
			_, files := write(t, sample.Options{Bytes: 1 << 20, End: end})
			days := map[string]bool{}
			for _, at := range read(t, files).turns {
				if at.After(end) {
					t.Fatalf("a turn is dated %v, after %v", at, end)
				}
				days[at.In(zone).Format(time.DateOnly)] = true
			}
			for age := range 7 {
				if day := end.AddDate(0, 0, -age).Format(time.DateOnly); !days[day] {
					t.Errorf("no turn on %s", day)
				}
			}
		})
	}
}

func TestCallsTakeBelievableTimes(t *testing.T) {
	var savings sample.Savings
	write(t, sample.Options{Seed: 1, Bytes: 4 << 20, Days: 7, End: end, Savings: &savings})
	if len(savings.Calls) == 0 {
		t.Fatal("no calls")
	}
	for _, call := range savings.Calls {
		if call.FirstToken <= 0 || call.FirstToken >= call.Latency || call.Latency > 2*time.Minute {
			t.Errorf("got %+v", call)
		}
	}
}

func TestWriteFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := sample.Write(ctx, t.TempDir(), sample.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: error = %v", err)
	}
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := sample.Write(t.Context(), file, sample.Options{}); err == nil {
		t.Error("home is a file: no error")
	}
	if _, err := sample.Write(t.Context(), t.TempDir(), sample.Options{Days: -1}); err == nil {
		t.Error("negative days: no error")
	}
}

func BenchmarkWrite(b *testing.B) {
	home := b.TempDir()
	for b.Loop() {
		truth, err := sample.Write(b.Context(), home, sample.Options{End: end})
		if err != nil {
			b.Fatal(err)
		}
		b.SetBytes(truth.Bytes)
	}
}

// A record has the fields of either format that bear on usage.
type record struct {
	Type, SessionID, RequestSessionID string
	Timestamp                         time.Time
	Message                           struct{ ID string }
	Attachment                        struct{ Came struct{ RequestID string } }
	ModelUsage                        map[string]struct {
		InputTokens, CacheReadInputTokens, OutputTokens                          int64
		CacheCreationEphemeral5mInputTokens, CacheCreationEphemeral1hInputTokens int64
	}
	Payload struct {
		ResponseID string `json:"response_id"`
		Model      string
		Usage      struct {
			Input  int64 `json:"input_tokens"`
			Cached int64 `json:"cached_input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
}

type findings struct {
	bytes   int64
	forks   int
	turns   map[string]time.Time
	byModel map[string]sample.Tokens
}

// read totals a history by the formats' rules, and fails on a line that is not
// JSON. A Claude session's bill is its cost-state, less its parent's for a fork.
func read(t *testing.T, files map[string][]byte) findings {
	t.Helper()
	found := findings{turns: map[string]time.Time{}, byModel: map[string]sample.Tokens{}}
	bills, parents := map[string]record{}, map[string]string{}
	for path, data := range files {
		found.bytes += int64(len(data))
		for line := range bytes.Lines(data) {
			var r record
			if err := json.Unmarshal(line, &r); err != nil {
				t.Fatalf("%s: %v in %.200s", path, err, line)
			}
			switch {
			case r.RequestSessionID != "":
				parents[r.SessionID] = r.RequestSessionID
			case r.Type == "assistant":
				found.turns[r.Message.ID] = r.Timestamp
			case r.Attachment.Came.RequestID != "":
				found.turns[r.Attachment.Came.RequestID] = r.Timestamp
			case r.Type == "cost-state":
				bills[r.SessionID] = r
			case r.Type == "token_usage_record":
				found.turns[r.Payload.ResponseID] = r.Timestamp
				model, u := r.Payload.Model, r.Payload.Usage
				found.byModel[model] = add(found.byModel[model], sample.Tokens{Input: u.Input - u.Cached, CacheRead: u.Cached, Output: u.Output}, 1)
			}
		}
	}
	count := func(bill record, sign int64) {
		for model, u := range bill.ModelUsage {
			found.byModel[model] = add(found.byModel[model], sample.Tokens{
				Input: u.InputTokens, CacheRead: u.CacheReadInputTokens, Output: u.OutputTokens,
				CacheWrite5m: u.CacheCreationEphemeral5mInputTokens, CacheWrite1h: u.CacheCreationEphemeral1hInputTokens,
			}, sign)
		}
	}
	for session, bill := range bills {
		count(bill, 1)
		count(bills[parents[session]], -1)
	}
	found.forks = len(parents)
	return found
}

func add(a, b sample.Tokens, sign int64) sample.Tokens {
	a.Input += sign * b.Input
	a.CacheRead += sign * b.CacheRead
	a.CacheWrite5m += sign * b.CacheWrite5m
	a.CacheWrite1h += sign * b.CacheWrite1h
	a.Output += sign * b.Output
	return a
}
