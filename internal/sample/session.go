package sample

import (
	"context"
	"time"
)

// A workspace is where a session works, and on what.
type workspace struct {
	*project
	branch, topic string
}

// session writes a session that begins at start, with its subagents and any fork.
func (g *generator) session(ctx context.Context, start time.Time) {
	g.now = start
	w := workspace{project: favour(g.dice, g.projects), branch: "main"}
	w.topic = favour(g.dice, w.files).noun
	if g.chance(0.7) {
		w.branch = pick(g.dice, "feat/", "fix/") + w.topic + "s"
	}
	a := &agent{generator: g, workspace: w, seen: map[reading]bool{}}
	g.truth.Sessions++

	if g.chance(g.CodexShare) {
		a.model, a.cache, a.fixedTokens = pick(g.dice, largeGPT, largeGPT, smallGPT), codexCache, 9_000
		a.log = newCodexLog(g, w, a.model)
		a.work(ctx)
		a.log.close()
		return
	}

	a.model, a.cache, a.fixedTokens = pick(g.dice, opus, opus, sonnet), pick(g.dice, shortCache, longCache), 19_000
	trivial := g.chance(0.12)
	if trivial {
		a.model = opus
	}
	log := newClaudeLog(g, w, a.model)
	a.log = log
	if trivial {
		a.answerQuestion()
	} else {
		a.work(ctx)
	}
	log.addTitle(g.fill(pick(g.dice, titles...), w.topic))
	log.close()

	if !trivial && g.hasRoom() && g.chance(0.08) {
		g.truth.Sessions++
		g.pause()
		a.log = log.fork()
		a.compact("manual") // so that no read is stale on account of the parent's
		a.work(ctx)
		a.log.close()
	}
}

// work does at least one task. Most sessions are short, and a few very long.
func (a *agent) work(ctx context.Context) {
	lastTurn := a.turns + int(min(a.ExpFloat64(), 6)*float64(a.MeanTurns))
	a.doTask()
	for a.turns < lastTurn && a.hasRoom() && ctx.Err() == nil {
		a.pause()
		if a.contextTokens > 70_000 && a.chance(0.15) {
			a.compact("manual")
		}
		a.doTask()
	}
}
