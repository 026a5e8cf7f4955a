package reports

import (
	"cmp"
	"context"
	"maps"
	"math"
	"regexp"
	"strings"
	"sync"

	"observer/queries"
)

// An amount is a [Charge] that is still being added up.
type amount struct {
	calls                      int64
	tokens, costUSD, resentUSD float64
}

func (a amount) plus(b amount) amount {
	return amount{a.calls + b.calls, a.tokens + b.tokens, a.costUSD + b.costUSD, a.resentUSD + b.resentUSD}
}

func (a amount) rounded() Charge {
	return Charge{addUSD(a.costUSD, 0), addUSD(a.resentUSD, 0), a.calls, int64(math.Round(a.tokens))}
}

// An account is an item of a cause. Its turn is 0 unless turns are kept apart.
type account struct {
	cause, item string
	turn        uint64
}

// A ledger holds the cost of the selected turns, by account. A token's whole cost is
// charged to the turn that brought it in. docs/why.md defines the causes.
type ledger struct {
	accounts map[account]*amount
	total    Usage
	byTurn   bool
}

// readLedger charges the selected turns. Grouping by tool or by file puts the results
// concerned under the cause of that name.
func readLedger(ctx context.Context, snapshot *queries.Snapshot, options WhyOptions, byTurn bool) (*ledger, error) {
	l := &ledger{accounts: make(map[account]*amount), byTurn: byTurn}
	args := queries.Args{"with_parts": true, "with_causes": true, "session": options.Session, "by_turn": byTurn}
	rates := make(map[uint64]resultRate)
	var calls []callSum
	var results []resultEntry
	err := snapshot.Together(ctx, func(snapshot *queries.Snapshot) error {
		return eachStep(ctx, snapshot, args, func(s *step) {
			l.chargeStep(s)
			if s.results.tokenUSD > 0 {
				rates[s.TurnKey] = s.results
			}
		})
	}, func(snapshot *queries.Snapshot) (err error) {
		if calls, err = queries.All[callSum](ctx, snapshot, "why_calls", args); err == nil {
			results, err = readResults(ctx, snapshot, args, options.By)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, sum := range calls {
		l.total.add(sum.labelled())
		l.chargeCalls(sum)
	}
	l.total = l.total.orFree()
	for _, r := range results {
		if rate, ok := rates[r.turn]; ok {
			l.charge(r.to.cause, r.to.item, r.turn, rate.charge(r.bytes))
		}
	}
	maps.DeleteFunc(l.accounts, func(_ account, a *amount) bool { return a.costUSD < 1e-12 }) // less is rounding
	return l, nil
}

func (l *ledger) charge(cause, item string, turn uint64, a amount) {
	if a == (amount{}) {
		return
	}
	if !l.byTurn {
		turn = 0
	}
	to := account{cause, item, turn}
	sum := l.accounts[to]
	if sum == nil {
		sum = new(amount)
		l.accounts[to] = sum
	}
	*sum = sum.plus(a)
}

// A callSum is a row of why_calls.sql.
type callSum struct {
	costPart
	TurnKey       uint64  `json:"turn_key"`
	Purpose       string  `json:"purpose"`
	IsToolPriced  bool    `json:"is_tool_priced"`
	IsTraced      bool    `json:"is_traced"`
	OutputUSD     float64 `json:"output_usd"`
	PromptUSD     float64 `json:"prompt_usd"`
	SurchargeUSD  float64 `json:"surcharge_usd"`
	SearchFeesUSD float64 `json:"search_fees_usd"`
}

// chargeCalls charges all of some calls' cost but the prompts that are steps of a thread.
func (l *ledger) chargeCalls(c callSum) {
	charge := func(cause, item string, usd float64) { l.charge(cause, item, c.TurnKey, amount{costUSD: usd}) }
	charge("long_context", c.Model, c.SurchargeUSD)
	charge("search_fees", c.Model, c.SearchFeesUSD)
	if c.IsToolPriced { // it has no parts
		c.PromptUSD, c.IsTraced = c.pricedUSD(), false
	}
	switch c.Purpose {
	case "conversation":
		charge("output", c.Model, c.OutputUSD)
		if !c.IsTraced {
			charge("unattributed", "calls known only as totals", c.PromptUSD)
		}
	case "compaction":
		charge("compaction", "calls that summarise", c.PromptUSD+c.OutputUSD)
	default:
		charge("side_calls", c.Model, c.PromptUSD+c.OutputUSD)
	}
}

// chargeStep charges all that entered with a step but the results of tools.
func (l *ledger) chargeStep(s *step) {
	agent, opening := "main thread", "fixed_prompt"
	if s.IsSubagent {
		agent = "subagents"
	}
	if s.IsFork {
		opening = "inherited_history"
	}
	charge := func(cause, item string, tokens float64) {
		l.charge(cause, item, s.TurnKey, amount{costUSD: tokens * s.tokenUSD()})
	}
	charge(opening, agent, s.opening)
	charge("compaction", "summaries sent again", s.summary)
	charge("earlier_replies", agent, s.reply)
	charge("user_prompts", agent, s.typedSize*s.textScale)
	charge("injected_context", agent, s.injectedSize*s.textScale)
	charge("unattributed", "context that is not in the log", s.unlogged)
	l.charge("cache_rebuilds", s.missReason, s.TurnKey, amount{costUSD: s.rebuildUSD})
}

// A toolResult is a row of thread_results.sql.
type toolResult struct {
	operation
	TurnKey uint64  `json:"turn_key"`
	Bytes   float64 `json:"result_bytes"`
}

// An operation is what a tool was asked to do.
type operation struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Target string `json:"target"`
}

// A resultEntry is a tool's result that is yet to be charged.
type resultEntry struct {
	to    *account
	turn  uint64
	bytes float64
}

func readResults(ctx context.Context, snapshot *queries.Snapshot, args queries.Args, by string) (entries []resultEntry, err error) {
	accounts := make(map[operation]*account) // operations recur, and a command is slow to name
	err = queries.Each(ctx, snapshot, "thread_results", args, func(r *toolResult) {
		to := accounts[r.operation]
		if to == nil {
			to = new(r.account(by))
			accounts[r.operation] = to
		}
		entries = append(entries, resultEntry{to, r.TurnKey, r.Bytes})
	})
	return entries, err
}

var resultCauses = map[string]string{
	"read": "file_reads", "edit": "file_changes", "write": "file_changes", "command": "commands", "search": "searches",
	"web": "web", "mcp": "mcp", "spawn": "subagent_reports", "other": "other_tools",
}

// programPattern finds a command's program, with its subcommand if it has those, after
// any cd and variables.
const programPattern = `^(?:\s|#[^\n]*\n|\(|(?:cd|export|source) [^;&\n]*(?:&&|;|\n)|\w+=\S* |timeout \S+ |sudo |time )*` +
	`((?:(?:git|go|cargo|npm|npx|pnpm|yarn|bun|uv|pip|make|docker|kubectl|gh|dotnet|mvn|gradle|python3? -m)(?: run)? [a-z][\w:-]*)|[^\s;&|]+)`

var programRegexp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(programPattern) })

// account returns what o's results are charged to, under one of the [WhyGroupings].
func (o operation) account(by string) account {
	cause, item := resultCauses[o.Kind], o.Target
	switch {
	case by == "tool":
		cause, item = by, o.Name
	case by == "file" && (cause == "file_reads" || cause == "file_changes"):
		cause = by
	case o.Kind == "command":
		item = ""
		if match := programRegexp().FindStringSubmatch(o.Target); match != nil {
			item = match[1]
		}
	case o.Kind == "mcp":
		item, _, _ = strings.Cut(o.Target, "/")
	case o.Kind == "other":
		item = strings.TrimSpace(o.Name + " " + o.Target)
	}
	return account{cause: cause, item: cmp.Or(item, o.Name, o.Kind)}
}
