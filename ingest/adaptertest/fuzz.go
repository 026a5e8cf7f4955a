package adaptertest

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"testing"

	"observer/ingest"
	"observer/ingest/event"
)

// mutationsPerLog is the size of the seeded run that a plain go test makes.
const mutationsPerLog = 20

// Fuzz scans each case with one of its logs replaced by arbitrary bytes. No scan
// may fail or panic, or yield a turn that the store or a report would choke on.
func Fuzz(f *testing.F, adapter ingest.Adapter) {
	type target struct {
		logs   []log
		victim log
	}
	var targets []target
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range loadCases(f, adapter.Tool) {
		for _, l := range c.logs {
			for range mutationsPerLog {
				f.Add(uint(len(targets)), mutate(l, random))
			}
			targets = append(targets, target{c.logs, l})
		}
	}
	f.Fuzz(func(t *testing.T, which uint, data []byte) {
		target, sink := targets[which%uint(len(targets))], new(Memory)
		h := &home{t: t, scanner: newScanner(adapter, filepath.Join(t.TempDir(), "home"), sink)}
		h.write(target.logs...)
		h.write(target.victim.with(data))
		h.scanAllowingProblems()
		for _, batch := range sink.Batches {
			for _, turn := range batch.Turns {
				requireSound(t, turn)
			}
		}
	})
}

func requireSound(t *testing.T, turn event.Turn) {
	least := min(turn.Input, turn.CacheRead, turn.CacheWrite5m, turn.CacheWrite1h, turn.Output, turn.Reasoning, turn.WebSearches)
	if least < 0 || turn.ID == "" || turn.At.Year() < 0 || turn.At.Year() > 10000 {
		t.Errorf("unsound turn: %+v", turn)
	}
}

var (
	scalar    = regexp.MustCompile(`: ?("(?:[^"\\]|\\.)*"|-?[\d.]+|true|false)`)
	oddValues = []string{`null`, `""`, `-1`, `1e30`, `[]`, `{}`, `[null]`, `"\ud800"`, `"7"`, `0.5`, "\"\xff\"", `9007199254740993`}
)

// mutate gives a few of a log's JSON values another type or size, which random
// bytes seldom do. A binary log gets a few random bytes.
func mutate(l log, random *rand.Rand) []byte {
	if l.isBinary {
		data := bytes.Clone(l.data)
		for range 4 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		return data
	}
	return scalar.ReplaceAllFunc(l.data, func(value []byte) []byte {
		if random.IntN(12) > 0 {
			return value
		}
		return []byte(":" + oddValues[random.IntN(len(oddValues))])
	})
}
