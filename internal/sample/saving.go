package sample

import (
	"fmt"
	"strings"
	"time"
)

// compressedFor is how long before a history's end compression was turned on.
const compressedFor = 21 * 24 * time.Hour

// Savings are what compression did in the last weeks of a history. No log has them.
type Savings struct {
	Runs  []FilteredRun
	Calls []ShortenedCall
}

// A FilteredRun is a command whose logged output is what a filter left of it.
type FilteredRun struct {
	At                       time.Time
	OutputID                 string
	OriginalBytes, SentBytes int64
}

// A ShortenedCall is a logged turn, with what the proxy took out of its prompt.
type ShortenedCall struct {
	At                  time.Time // of the request
	Latency, FirstToken time.Duration
	IsOpenAI            bool
	Model               string
	Usage               Tokens
	Reasoning           int64
	Shortened
}

// Shortened is what a prompt lacks.
type Shortened struct {
	Bytes, NewBytes, NewResults, NewOriginalBytes int64
}

// shorten takes c's output to be the short form of a longer one, if it could be.
// It throws no dice, so that the rest of the history is as it would have been.
func (a *agent) shorten(c *call) {
	if a.Savings == nil || a.End.Sub(a.now) > compressedFor || c.exitCode != 0 {
		return
	}
	size := int64(len(c.output))
	switch {
	case c.kind == shellCall && c.target == a.test:
		id, times := fmt.Sprintf("%012x", a.now.UnixMilli()), 2+size%7
		c.output += fmt.Sprintf("[%d lines left out: observer output %s]\n", (times-1)*int64(strings.Count(c.output, "\n")), id)
		a.Savings.Runs = append(a.Savings.Runs, FilteredRun{a.now, id, times * size, int64(len(c.output))})
	case c.kind == mcpCall || c.kind == shellCall && c.target == a.build:
		cut := 3*size + 4<<10
		s := &a.shortened
		s.Bytes, s.NewBytes, s.NewResults, s.NewOriginalBytes = s.Bytes+cut, s.NewBytes+cut, s.NewResults+1, s.NewOriginalBytes+size+cut
	}
}

func (a *agent) noteShortened(r response, latency time.Duration) {
	if a.shortened.Bytes > 0 {
		a.Savings.Calls = append(a.Savings.Calls, ShortenedCall{
			At: a.now.Add(-latency), Latency: latency, FirstToken: time.Duration(float64(latency) * firstTokenDelay.Seconds() / usualLatency(r.usage.Output).Seconds()),
			IsOpenAI: a.cache == codexCache, Model: a.model.name, Usage: r.usage, Reasoning: r.reasoning, Shortened: a.shortened,
		})
		a.shortened = Shortened{Bytes: a.shortened.Bytes}
	}
}
