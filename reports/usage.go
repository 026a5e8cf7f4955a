package reports

import (
	"fmt"
	"math"
	"strings"

	"observer/internal/number"
)

// Usage is what some turns used and cost.
type Usage struct {
	Turns              int64 `json:"turns"` // side calls are not among them, as their number is unknown
	InputTokens        int64 `json:"input_tokens"`
	CacheReadTokens    int64 `json:"cache_read_tokens"`
	CacheWrite5mTokens int64 `json:"cache_write_5m_tokens"`
	CacheWrite1hTokens int64 `json:"cache_write_1h_tokens"`
	OutputTokens       int64 `json:"output_tokens"`
	ReasoningTokens    int64 `json:"reasoning_tokens"` // part of the output
	WebSearches        int64 `json:"web_searches"`

	// CostUSD leaves out what is unpriced or unrecorded, and is nil if everything is.
	CostUSD *float64 `json:"cost_usd"`

	// These are parts of CostUSD.
	SideCallCostUSD  float64 `json:"side_call_cost_usd"`
	EstimatedCostUSD float64 `json:"estimated_cost_usd"`

	UnrecordedTurns int64    `json:"unrecorded_turns"` // part of Turns; their logs have no counts
	UnpricedTokens  int64    `json:"unpriced_tokens"`
	UnpricedModels  []string `json:"unpriced_models,omitempty"`
	Caveats         []string `json:"caveats,omitempty"` // why a cost is estimated
}

func (u *Usage) add(other Usage) {
	u.Turns += other.Turns
	u.InputTokens += other.InputTokens
	u.CacheReadTokens += other.CacheReadTokens
	u.CacheWrite5mTokens += other.CacheWrite5mTokens
	u.CacheWrite1hTokens += other.CacheWrite1hTokens
	u.OutputTokens += other.OutputTokens
	u.ReasoningTokens += other.ReasoningTokens
	u.WebSearches += other.WebSearches
	if other.CostUSD != nil {
		u.CostUSD = new(addUSD(u.PricedUSD(), *other.CostUSD))
	}
	u.SideCallCostUSD = addUSD(u.SideCallCostUSD, other.SideCallCostUSD)
	u.EstimatedCostUSD = addUSD(u.EstimatedCostUSD, other.EstimatedCostUSD)
	u.UnrecordedTurns += other.UnrecordedTurns
	u.UnpricedTokens += other.UnpricedTokens
	u.UnpricedModels = union(u.UnpricedModels, other.UnpricedModels)
	u.Caveats = union(u.Caveats, other.Caveats)
}

// PricedUSD returns the part of the cost that is known.
func (u Usage) PricedUSD() float64 {
	if u.CostUSD == nil {
		return 0
	}
	return *u.CostUSD
}

// costCell returns the cost as a table cell, which is nil when it is unpriced.
func (u Usage) costCell() any {
	switch {
	case u.CostUSD != nil:
		return *u.CostUSD
	case len(u.UnpricedModels) == 0:
		return "not recorded"
	default:
		return nil
	}
}

// markedCost is costCell for a terminal; see [marked].
func (u Usage) markedCost() any {
	if u.CostUSD == nil {
		return u.costCell()
	}
	return marked(u.CostUSD, u.EstimatedCostUSD, u.isFloor())
}

// CostText returns the cost with its marks, or why it is unknown.
func (u Usage) CostText() string { return money(u.markedCost()) }

// CostNotes says what kind of cost this is, what it includes and what it leaves out.
func (u Usage) CostNotes() []string { return append([]string{listPriceNote}, u.notes()...) }

const listPriceNote = "Costs are API-equivalent: logged tokens at API prices, not a subscription's fee."

// doubts says what of the cost is estimated or left out.
func (u Usage) doubts() []string {
	u.SideCallCostUSD = 0
	return u.notes()
}

// notes says what the cost includes and what it leaves out.
func (u Usage) notes() []string {
	var notes []string
	if u.SideCallCostUSD > 0 {
		notes = append(notes, fmt.Sprintf("Includes %s of side calls (titles, web searches), known only from Claude Code's running totals.", dollars(u.SideCallCostUSD)))
	}
	if len(u.Caveats) > 0 {
		notes = append(notes, fmt.Sprintf("Includes %s that is estimated (%s).", dollars(u.EstimatedCostUSD), strings.Join(u.Caveats, "; ")))
	}
	if u.UnrecordedTurns > 0 {
		notes = append(notes, fmt.Sprintf("Tokens are not recorded for %d of the turns; see `observer doctor`.", u.UnrecordedTurns))
	}
	if len(u.UnpricedModels) > 0 {
		notes = append(notes, fmt.Sprintf("The cost is incomplete: it leaves out %d tokens of unpriced models (%s). See `observer prices --help` to price them.",
			u.UnpricedTokens, strings.Join(u.UnpricedModels, ", ")))
	}
	return notes
}

// addUSD adds amounts at the ten decimals that the store computes them to.
func addUSD(a, b float64) float64 { return math.Round((a+b)*1e10) / 1e10 }

func (u Usage) promptTokens() int64 {
	return u.InputTokens + u.CacheReadTokens + u.CacheWrite5mTokens + u.CacheWrite1hTokens
}

// lacksCacheCounts reports whether the counts are estimates that say nothing of a cache, as Cursor's do.
func (u Usage) lacksCacheCounts() bool {
	return len(u.Caveats) > 0 && u.promptTokens() == u.InputTokens
}

// cacheEfficacy returns the share of the prompts that was read from a cache, or nil if that is unknown.
func (u Usage) cacheEfficacy() *float64 {
	if u.lacksCacheCounts() {
		return nil
	}
	return number.Ratio(u.CacheReadTokens, u.promptTokens())
}

// isEmpty reports whether nothing was added to u.
func (u Usage) isEmpty() bool { return u.Turns == 0 && u.CostUSD == nil && len(u.UnpricedModels) == 0 }

// isFloor reports whether the cost leaves something out.
func (u Usage) isFloor() bool { return len(u.UnpricedModels) > 0 || u.UnrecordedTurns > 0 }

// orFree returns u, with a cost of 0 rather than an unknown one if nothing was used.
func (u Usage) orFree() Usage {
	if u.isEmpty() {
		u.CostUSD = new(0.0)
	}
	return u
}

func (u Usage) basis() string {
	switch {
	case u.CostUSD == nil:
		return "unknown"
	case u.isFloor():
		return "incomplete"
	case len(u.Caveats) > 0:
		return "estimated"
	default:
		return "measured"
	}
}

// wholeCost returns the cost, or nil if it leaves anything out.
func (u Usage) wholeCost() *float64 {
	if u.isFloor() {
		return nil
	}
	return u.CostUSD
}
