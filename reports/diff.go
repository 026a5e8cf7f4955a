package reports

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"observer/reports/insight"
	"observer/reports/table"
)

// A Diff is two sessions side by side. Every change is B less A.
type Diff struct {
	A      DiffSession `json:"a"`
	B      DiffSession `json:"b"`
	Change Measures    `json:"change"`
	Rows   []DiffRow   `json:"rows"` // depth first
}

// Measures are what a diff compares. One that is not known in full is nil.
type Measures struct {
	DurationMS      *int64   `json:"duration_ms"`
	Turns           int64    `json:"turns"`
	ToolCalls       int64    `json:"tool_calls"`
	FailedToolCalls int64    `json:"failed_tool_calls"`
	CostUSD         *float64 `json:"cost_usd"`
}

// A DiffSession is one side of a diff. Its duration is that of its critical path.
type DiffSession struct {
	SessionLabel
	Agents int64 `json:"agents"`
	Measures
	Total Usage `json:"total"`
}

// A DiffRow is an agent and its counterpart. A side that lacks it is nil, and counts as nothing.
type DiffRow struct {
	A      *DiffAgent `json:"a"`
	B      *DiffAgent `json:"b"`
	Change Measures   `json:"change"`
}

// A DiffAgent is an agent on one side of a diff.
type DiffAgent struct {
	WorkAgent
	DurationMS *int64 `json:"duration_ms"`
}

func (a *DiffAgent) measures() Measures {
	if a == nil {
		return Measures{DurationMS: new(int64(0)), CostUSD: new(0.0)}
	}
	return Measures{a.DurationMS, a.Turns, a.ToolCalls, a.FailedToolCalls, a.wholeCost()}
}

// wholeCost returns the cost, or nil if it leaves anything out.
func (u Usage) wholeCost() *float64 {
	if u.basis() == "incomplete" {
		return nil
	}
	return u.CostUSD
}

func (m Measures) less(other Measures) Measures {
	change := Measures{Turns: m.Turns - other.Turns, ToolCalls: m.ToolCalls - other.ToolCalls, FailedToolCalls: m.FailedToolCalls - other.FailedToolCalls}
	if m.DurationMS != nil && other.DurationMS != nil {
		change.DurationMS = new(*m.DurationMS - *other.DurationMS)
	}
	if m.CostUSD != nil && other.CostUSD != nil {
		change.CostUSD = new(addUSD(*m.CostUSD, -*other.CostUSD))
	}
	return change
}

// Diff compares the sessions with the given ids, which are whole.
func (s Source) Diff(ctx context.Context, idA, idB string, m Moment) (*Diff, error) {
	a, err := s.study(ctx, idA, m, 0)
	if err != nil {
		return nil, err
	}
	b, err := s.study(ctx, idB, m, 0)
	if err != nil {
		return nil, err
	}
	sideA, agentsA := a.side()
	sideB, agentsB := b.side()
	d := &Diff{A: sideA, B: sideB, Change: sideB.less(sideA.Measures)}
	for _, pair := range insight.Match(a.tree, b.tree) {
		row := DiffRow{A: agentsA[pair.A], B: agentsB[pair.B]}
		row.Change = row.B.measures().less(row.A.measures())
		d.Rows = append(d.Rows, row)
	}
	return d, nil
}

// side returns the session for a diff, and its agents by index.
func (st *study) side() (DiffSession, map[int]*DiffAgent) {
	side := DiffSession{st.session, int64(len(st.agents)), Measures{Turns: st.total.Turns, CostUSD: st.total.wholeCost()}, st.total}
	agents := make(map[int]*DiffAgent)
	for i, run := range st.ownRuns() {
		agents[i] = &DiffAgent{st.agents[i], known(run.DurationMS)}
		side.ToolCalls += agents[i].ToolCalls
		side.FailedToolCalls += agents[i].FailedToolCalls
	}
	var working int64
	for _, stretch := range st.tree.CriticalPath() {
		working += stretch.End - stretch.Start
	}
	side.DurationMS = known(working)
	return side, agents
}

// Tables implements [Report].
func (d *Diff) Tables() []table.Table {
	counts := func(label string, a, b int64) []any { return []any{label, fmt.Sprint(a), fmt.Sprint(b), signed(b - a)} }
	facts := [][]any{
		{"Title", d.A.Title, d.B.Title, ""},
		{"Tool", d.A.Tool, d.B.Tool, ""},
		{"Started", d.A.StartedAt.Format(dayAndMinute), d.B.StartedAt.Format(dayAndMinute), ""},
		{"Working time", timeOrUnknown(d.A.DurationMS), timeOrUnknown(d.B.DurationMS), d.Change.timeText()},
		counts("Agents", d.A.Agents, d.B.Agents),
		counts("Turns", d.A.Turns, d.B.Turns),
		counts("Tool calls", d.A.ToolCalls, d.B.ToolCalls),
		counts("Failed", d.A.FailedToolCalls, d.B.FailedToolCalls),
		{"Cost", d.A.Total.costText(), d.B.Total.costText(), d.Change.costText()},
	}
	return []table.Table{{
		Name:    "sessions",
		Columns: []table.Column{{Name: "fact", Title: "Session"}, {Name: "a", Title: "A " + d.A.ShortID}, {Name: "b", Title: "B " + d.B.ShortID}, {Name: "change", Title: "Change"}},
		Rows:    table.Rows(facts, func(fact []any) []any { return fact }),
	}, {
		Name: "agents", Title: "Agents, B less A",
		Columns: []table.Column{
			{Name: "agent", Title: "Agent"},
			{Name: "side", Title: "In"},
			{Name: "duration_change", Title: "Time", Spare: 2},
			{Name: "tool_calls_change", Title: "Calls", Kind: table.Count, Spare: 1},
			{Name: "failed_tool_calls_change", Title: "Failed", Kind: table.Count, Spare: 3},
			{Name: "a_cost_usd", Title: "A", Kind: table.USD},
			{Name: "b_cost_usd", Title: "B", Kind: table.USD},
			{Name: "cost_change_usd", Title: "Change", Kind: table.USD},
		},
		Rows: table.Rows(d.Rows, DiffRow.cells),
	}}
}

func (r DiffRow) side() string {
	switch {
	case r.A == nil:
		return "B"
	case r.B == nil:
		return "A"
	default:
		return "both"
	}
}

func (r DiffRow) cells() []any {
	cost := func(a *DiffAgent) any {
		if a == nil {
			return ""
		}
		return a.markedCost()
	}
	agent, label := cmp.Or(r.A, r.B), "main"
	if agent.Depth > 0 { // numbers differ between the sides
		label = strings.Repeat("· ", int(min(agent.Depth, 8))) + strings.TrimSuffix(cmp.Or(agent.Type, "subagent")+": "+agent.Description, ": ")
	}
	return []any{label, r.side(), r.Change.timeText(), signed(r.Change.ToolCalls), signed(r.Change.FailedToolCalls), cost(r.A), cost(r.B), r.Change.costText()}
}

// sign returns what goes before the size of a change.
func sign[T int64 | float64](change T) string {
	return []string{"-", "", "+"}[1+cmp.Compare(change, 0)]
}

func signed(change int64) string { return fmt.Sprint(sign(change), max(change, -change)) }

func (m Measures) timeText() string {
	if m.DurationMS == nil {
		return "unknown"
	}
	return sign(*m.DurationMS) + fineTime(max(*m.DurationMS, -*m.DurationMS))
}

func (m Measures) costText() string {
	if m.CostUSD == nil {
		return "unknown"
	}
	return sign(*m.CostUSD) + Usage{CostUSD: new(math.Abs(*m.CostUSD))}.costText()
}

// Notes implements [Report].
func (d *Diff) Notes() []string {
	both := d.A.Total
	both.add(d.B.Total)
	return append([]string{listPriceNote}, both.notes()...)
}

// Records implements [Report]: the agents, with B less A.
func (d *Diff) Records() table.Table {
	type record struct {
		Side        string   `json:"side"`
		AgentA      string   `json:"a_agent_id"`
		AgentB      string   `json:"b_agent_id"`
		Depth       int64    `json:"depth"`
		Type        string   `json:"agent_type"`
		Description string   `json:"description"`
		CostA       *float64 `json:"a_cost_usd"`
		CostB       *float64 `json:"b_cost_usd"`
		Measures
	}
	var rows []record
	for _, r := range d.Rows {
		agent, a, b := cmp.Or(r.A, r.B), cmp.Or(r.A, &DiffAgent{}), cmp.Or(r.B, &DiffAgent{})
		rows = append(rows, record{r.side(), a.AgentID, b.AgentID, agent.Depth, agent.Type, agent.Description, a.CostUSD, b.CostUSD, r.Change})
	}
	return records("changes", rows)
}
