package sample

import "time"

const (
	bytesPerToken  = 4
	imageTokens    = 1500
	uncachedTokens = 3       // what follows a prompt's last cache breakpoint
	contextLimit   = 165_000 // tokens, above which an agent compacts
)

// A model has the rates, in cents per million tokens, by which Claude Code
// states a session's cost. Codex states none.
type model struct {
	name                     string
	input, cacheRead, output int64
}

var (
	opus     = model{"claude-opus-5-6", 400, 20, 2000}
	sonnet   = model{"claude-sonnet-5-6", 200, 10, 1000}
	haiku    = model{"claude-haiku-5-5", 10, 1, 50}
	largeGPT = model{name: "gpt-5.5"}
	smallGPT = model{name: "gpt-5.4"}
)

func (m model) usd(t Tokens) float64 {
	writes := t.CacheWrite5m*m.input*5/4 + t.CacheWrite1h*m.input*2
	return float64(t.Input*m.input+t.CacheRead*m.cacheRead+writes+t.Output*m.output) / 1e8
}

// A cache is a way of caching prompts, named by how long it keeps them.
type cache time.Duration

const (
	shortCache = cache(5 * time.Minute)
	longCache  = cache(time.Hour)
	codexCache = cache(10 * time.Minute) // whose writes are billed as plain input
)

// A transcript writes one agent's log in one tool's format, at the generator's
// current time.
type transcript interface {
	prompt(text, image string) // image is base64, or empty
	response(r response)
	result(c *call)
	compaction(usage Tokens, trigger, summary string)
	close()
}

// A response is one answer of the model. One without calls ends the task.
type response struct {
	usage     Tokens
	reasoning int64 // tokens, a part of the output
	text      string
	calls     []*call
}

type callKind int

const (
	readCall callKind = iota
	editCall
	shellCall
	searchCall
	mcpCall
	spawnCall
)

// A call is a use of a tool, with its outcome.
type call struct {
	kind     callKind
	id       string // without the tool's prefix
	target   string // a relative path, command, pattern, query or task
	output   string
	exitCode int
	duration time.Duration

	firstLine, lines, totalLines int    // of a read; firstLine is 0 for the whole file
	original, before, after      string // of an edit: the file, and the part replaced
	agentID                      string // of a spawn
}

// A reading is what makes two reads the same.
type reading struct {
	path, output     string
	firstLine, lines int
}

// An agent is one conversation with a model. It bills each call by what is in
// its context, and keeps the truth in step with its log.
type agent struct {
	*generator
	workspace
	log   transcript
	model model
	cache cache

	fixedTokens   int64 // the system prompt and the tool definitions
	contextTokens int64 // what the conversation has added to them
	cachedTokens  int64
	lastCall      time.Time
	seen          map[reading]bool // since the last compaction
	shortened     Shortened        // likewise
	turns         int
	knowsTests    bool // it has found the command that works
}

func tokensIn(text string) int64 { return int64(len(text)/bytesPerToken) + 1 }

const firstTokenDelay = 2 * time.Second

func usualLatency(output int64) time.Duration {
	return firstTokenDelay + time.Duration(output)*15*time.Millisecond
}

// callModel sends the context to the model, and returns the usage.
func (a *agent) callModel(output int64) Tokens {
	if a.now.Sub(a.lastCall) > time.Duration(a.cache) {
		a.cachedTokens = 0
	}
	prompt := a.fixedTokens + a.contextTokens
	usage := Tokens{Input: uncachedTokens, CacheRead: a.cachedTokens, Output: output}
	fresh := prompt - usage.prompt()
	switch a.cache {
	case shortCache:
		usage.CacheWrite5m = fresh
	case longCache:
		usage.CacheWrite1h = fresh
	case codexCache:
		usage.Input += fresh
	}
	a.cachedTokens = prompt - uncachedTokens
	a.contextTokens += output
	a.wait(usualLatency(output))
	a.lastCall = a.now

	a.turns++
	a.truth.Turns++
	a.bill(a.model, usage)
	return usage
}

func (a *agent) hear(prompt, image string) {
	a.contextTokens += tokensIn(prompt)
	if image != "" {
		a.contextTokens += imageTokens
	}
	a.log.prompt(prompt, image)
}

func (a *agent) respond(text string, calls ...*call) {
	if a.fixedTokens+a.contextTokens > contextLimit {
		a.compact("auto")
	}
	r := response{text: text, calls: calls}
	if a.chance(0.5) {
		r.reasoning = int64(a.between(30, pick(a.dice, 200, 600, 2000)))
	}
	output := r.reasoning + tokensIn(text)
	for _, c := range calls {
		c.id = a.id("")
		output += 40 + tokensIn(c.target) + tokensIn(c.before) + tokensIn(c.after)
	}
	asked := a.now
	r.usage = a.callModel(output)
	a.noteShortened(r, a.now.Sub(asked))
	a.log.response(r)
}

func (a *agent) receive(c *call) {
	c.duration = a.wait(max(c.duration, 40*time.Millisecond))
	a.shorten(c)
	a.contextTokens += 20 + tokensIn(c.output)
	a.truth.ToolCalls++
	if c.exitCode != 0 {
		a.truth.FailedToolCalls++
	}
	if c.kind == readCall {
		read := reading{c.target, c.output, c.firstLine, c.lines}
		if a.seen[read] {
			a.truth.StaleReads++
		}
		a.seen[read] = true
	}
	a.log.result(c)
}

// use makes the calls in one turn.
func (a *agent) use(calls ...*call) {
	a.respond(a.compose(a.IntN(2), "", remarks...), calls...)
	for _, c := range calls {
		a.receive(c)
	}
}

func (a *agent) compact(trigger string) {
	summary := "Summary of the work so far: " + a.compose(a.between(60, 140), " ", remarks...)
	a.log.compaction(a.callModel(tokensIn(summary)), trigger, summary)
	a.contextTokens, a.cachedTokens = tokensIn(summary), a.fixedTokens-uncachedTokens
	clear(a.seen)
	a.shortened = Shortened{}
	a.truth.Compactions++
	a.wait(time.Second)
}
