// Package sample writes a made-up developer's Claude Code and Codex logs, for
// the demo, benchmarks and end-to-end tests, and says exactly what is in them.
//
// An agent decides what happens in a session and what it costs; a transcript
// only puts that into one tool's format.
package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// Options describe a history. Equal options give identical files, provided
// that End is set.
type Options struct {
	Seed       uint64
	Bytes      int64     // size to aim for, which a few short sessions may exceed; default 64 MiB
	Days       int       // days covered, End's included; default 60
	End        time.Time // nothing is dated later, and days are those of its zone; default now
	CodexShare float64   // chance that a session is Codex's; default 0.25, negative for none
	MeanTurns  int       // typical API calls in a session; default 50
	Savings    *Savings  // if set, gets what compression saved
}

// Tokens are billed tokens. Input excludes the cache, and Output includes reasoning.
type Tokens struct {
	Input, CacheRead, CacheWrite5m, CacheWrite1h, Output int64
}

func (t Tokens) plus(u Tokens) Tokens {
	return Tokens{
		Input:        t.Input + u.Input,
		CacheRead:    t.CacheRead + u.CacheRead,
		CacheWrite5m: t.CacheWrite5m + u.CacheWrite5m,
		CacheWrite1h: t.CacheWrite1h + u.CacheWrite1h,
		Output:       t.Output + u.Output,
	}
}

func (t Tokens) cacheWrite() int64 { return t.CacheWrite5m + t.CacheWrite1h }
func (t Tokens) prompt() int64     { return t.Input + t.CacheRead + t.cacheWrite() }

// Truth is what a correct reader finds in a history. What a fork copied from
// its parent counts only towards Bytes.
type Truth struct {
	Files int // every file written, whether a log or not
	Bytes int64

	Sessions        int // forks included, subagents not
	Subagents       int
	Turns           int // API calls with logged usage, compaction calls included
	ToolCalls       int
	FailedToolCalls int
	Compactions     int
	StaleReads      int // reads whose path, range and result the agent had in its context

	Tokens  Tokens // of the turns, and of the title calls that only cost-state shows
	ByModel map[string]Tokens
}

// Write creates a history under home/.claude/projects and home/.codex/sessions.
// The last seven days always have a session each. Memory use does not grow with
// the size. After an error, the files written so far are left to the caller.
func Write(ctx context.Context, home string, o Options) (Truth, error) {
	if o.Bytes < 0 || o.Days < 0 || o.MeanTurns < 0 {
		return Truth{}, errors.New("write sample history: size, days and turns must not be negative")
	}
	o.Bytes = cmp.Or(o.Bytes, 64<<20)
	o.Days = cmp.Or(o.Days, 60)
	o.CodexShare = cmp.Or(o.CodexShare, 0.25)
	o.MeanTurns = cmp.Or(o.MeanTurns, 50)
	if o.End.IsZero() {
		o.End = time.Now()
	}

	g := &generator{Options: o, dice: newDice(o.Seed), home: home, truth: Truth{ByModel: map[string]Tokens{}}}
	g.projects = newProjects(g.dice)
	for _, day := range g.calendar() {
		for due := day.required; due || g.truth.Bytes < day.bytesByEnd; due = false {
			g.session(ctx, day.opens.Add(time.Duration(g.Float64()*float64(day.length))))
			if err := cmp.Or(g.err, ctx.Err()); err != nil {
				return Truth{}, fmt.Errorf("write sample history: %w", err)
			}
		}
	}
	return g.truth, nil
}

// A generator is the state that all sessions of a history share.
type generator struct {
	Options
	dice
	home     string
	projects []*project
	now      time.Time // in the session being written
	truth    Truth
	err      error // the first I/O error, which ends the history
}

func (g *generator) fail(err error) { g.err = cmp.Or(g.err, err) }

func (g *generator) bill(m model, usage Tokens) {
	g.truth.Tokens = g.truth.Tokens.plus(usage)
	g.truth.ByModel[m.name] = g.truth.ByModel[m.name].plus(usage)
}
