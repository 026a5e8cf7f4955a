package reports

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"observer/queries"
	"observer/reports/insight"
)

// A Moment is when a session is looked at.
type Moment struct {
	Zone *time.Location
	Now  time.Time
	At   time.Time // in the past, with all that came later left out; zero for the present
}

func (m Moment) time() time.Time { return cmp.Or(m.At, m.Now) }

// args returns more, with the end of what can be seen if there is one.
func (m Moment) args(more queries.Args) queries.Args {
	args := make(queries.Args)
	if !m.At.IsZero() {
		args["to"] = m.At.UTC().Truncate(time.Millisecond).Add(time.Millisecond)
	}
	maps.Copy(args, more)
	return args
}

// A SessionLabel says which session a report is on.
type SessionLabel struct {
	SessionName
	Tool      string    `json:"tool"`
	Project   string    `json:"project"`
	StartedAt time.Time `json:"started_at"`
}

// A WorkAgent is an agent with what it has done itself.
type WorkAgent struct {
	AgentIdentity
	Number          int64     `json:"number"` // its place in the session's tree; 0 for the main thread
	State           string    `json:"state"`
	StartedAt       time.Time `json:"started_at,omitzero"`
	Models          []string  `json:"models"`
	ToolCalls       int64     `json:"tool_calls"`
	FailedToolCalls int64     `json:"failed_tool_calls"`
	Usage
	CostBasis string `json:"cost_basis"` // measured, estimated, incomplete or unknown
}

func (u Usage) basis() string {
	switch {
	case u.CostUSD == nil:
		return "unknown"
	case u.UnrecordedTurns > 0 || len(u.UnpricedModels) > 0:
		return "incomplete"
	case len(u.Caveats) > 0:
		return "estimated"
	default:
		return "measured"
	}
}

// A WorkCall is a tool call, in brief.
type WorkCall struct {
	ID         int64     `json:"event_id"`
	OccurredAt time.Time `json:"occurred_at"`
	AgentID    string    `json:"agent_id"`
	Name       string    `json:"name"`
	Kind       string    `json:"kind"`
	Target     string    `json:"target"`
	Status     string    `json:"status,omitempty"` // ok or failed; absent while there is no result
	DurationMS *int64    `json:"duration_ms"`
}

// A work is one session at a moment, as the insights, a diff and an agent's report take it.
type work struct {
	Moment
	session SessionLabel
	agents  []WorkAgent    // depth first
	tree    insight.Agents // the same agents, with their steps
	total   Usage

	steps map[string][]insight.Step // by agent, until assemble
	parts []costPart
}

// A stepRow is a row of session_steps.sql.
type stepRow struct {
	ID         int64  `json:"id"`
	AtMS       int64  `json:"at_ms"`
	AgentID    string `json:"agent_id"`
	Event      string `json:"event"`
	TextHash   uint64 `json:"text_hash"`
	Name       string `json:"name"`
	Kind       string `json:"kind"`
	Target     string `json:"target"`
	Detail     string `json:"detail"`
	Status     string `json:"status"`
	DurationMS int64  `json:"duration_ms"`
	TurnKey    uint64 `json:"turn_key"`
	InputHash  uint64 `json:"input_hash"`
}

var stepEvents = []string{insight.Prompt: "prompt", insight.Context: "context", insight.Response: "response", insight.Reply: "reply", insight.Call: "tool_call"}

// readAgents reads who the session and its agents are.
func (w *work) readAgents(ctx context.Context, snapshot *queries.Snapshot, id string) error {
	heads, err := sessionHeads(ctx, snapshot, id)
	if err != nil {
		return err
	}
	if len(heads) == 0 {
		return noOwnWork(id)
	}
	if err := nameSessions(ctx, snapshot, heads); err != nil {
		return err
	}
	w.session = SessionLabel{heads[0].SessionName, heads[0].Tool, heads[0].Project, heads[0].StartedAt}
	rows, err := queries.All[graphRow](ctx, snapshot, "graph_agents", w.args(queries.Args{"ids": []string{id}, "as_of": !w.At.IsZero()}))
	for i, agent := range agentGraph(rows, w.time()) {
		w.agents = append(w.agents, WorkAgent{AgentIdentity: agent.AgentIdentity, Number: int64(i), State: agent.State, StartedAt: agent.StartedAt})
	}
	return err
}

// readSteps reads those of all agents, or with only those of one and the call that spawned it.
func (w *work) readSteps(ctx context.Context, snapshot *queries.Snapshot, id string, only *WorkAgent) error {
	args := w.args(queries.Args{"session": id})
	if only != nil {
		args["one_agent"], args["agent"], args["spawn"] = true, only.AgentID, only.SpawnCallID
	}
	w.steps = make(map[string][]insight.Step)
	return queries.Each(ctx, snapshot, "session_steps", args, func(r *stepRow) {
		step := insight.Step{
			Event: insight.Event(slices.Index(stepEvents, r.Event)), ID: r.ID, At: r.AtMS, TextHash: r.TextHash,
			Name: r.Name, Kind: r.Kind, Target: r.Target, Detail: r.Detail, Status: r.Status, Duration: r.DurationMS, Turn: r.TurnKey, InputHash: r.InputHash,
		}
		if !w.At.IsZero() {
			step = step.AsOf(w.At.UnixMilli())
		}
		w.steps[r.AgentID] = append(w.steps[r.AgentID], step)
	})
}

func (w *work) readUsage(ctx context.Context, snapshot *queries.Snapshot, id string) (err error) {
	w.parts, err = queries.All[costPart](ctx, snapshot, "cost", w.args(queries.Args{"agents_of": id}))
	return err
}

// assemble gives each agent its steps and usage, once all three have been read.
func (w *work) assemble() {
	parts := make(map[string][]costPart)
	for _, part := range w.parts {
		if w.total.add(part.labelled()); !part.IsSideCall {
			parts[part.Agent] = append(parts[part.Agent], part)
		}
	}
	index := make(map[string]int)
	for i := range w.agents {
		agent := &w.agents[i]
		index[agent.AgentID] = i
		agent.Usage, agent.Models = usageAndModels(parts[agent.AgentID])
		agent.CostBasis = agent.basis()
		steps := w.steps[agent.AgentID]
		for j := range steps {
			if steps[j].Event == insight.Call {
				agent.ToolCalls++
			}
			if steps[j].Failed() {
				agent.FailedToolCalls++
			}
		}
		w.tree = append(w.tree, insight.Agent{
			Parent: index[agent.ParentAgentID], Type: agent.Type, Description: agent.Description, IsRunning: agent.State == AgentRunning, Steps: steps,
		})
	}
}

// readWords returns the task and the last reply of each subagent. One that has no description gets the start of its task.
func (w *work) readWords(ctx context.Context, snapshot *queries.Snapshot) (map[int]insight.Words, error) {
	const maxLength = 8000
	var hashes []uint64
	for _, agent := range w.tree[1:] {
		hashes = append(hashes, agent.Task().TextHash, agent.LastReply().TextHash)
	}
	texts, err := storedTexts(ctx, snapshot, hashes, maxLength)
	words := make(map[int]insight.Words)
	for i := 1; i < len(w.tree); i++ {
		words[i] = insight.Words{Task: texts[hashes[2*i-2]], Result: texts[hashes[2*i-1]]}
		if w.agents[i].Description == "" {
			w.agents[i].Description = oneLine(words[i].Task, 100)
			w.tree[i].Description = w.agents[i].Description
		}
	}
	return words, err
}

// storedTexts returns the first characters of those texts that are stored, by hash.
func storedTexts(ctx context.Context, snapshot *queries.Snapshot, hashes []uint64, length int) (map[uint64]string, error) {
	type row struct {
		Hash uint64 `json:"id"`
		Text string `json:"text"`
	}
	if len(hashes) == 0 {
		return nil, nil
	}
	texts := make(map[uint64]string)
	return texts, queries.Each(ctx, snapshot, "stored_texts", queries.Args{"hashes": hashes, "length": length}, func(r *row) { texts[r.Hash] = r.Text })
}

func (w *work) moment(ms int64) time.Time { return time.UnixMilli(ms).In(w.Zone) }

func (w *work) call(ref insight.Ref) WorkCall {
	step := w.tree.Step(ref)
	return WorkCall{step.ID, w.moment(step.At), w.agents[ref.Agent].AgentID, step.Name, step.Kind, BriefTarget(step.Target), step.Status, known(step.Duration)}
}

// known returns a duration, or nil for zero, which is what a log without times gives.
func known(ms int64) *int64 {
	if ms == 0 {
		return nil
	}
	return &ms
}

// LatestSession returns the id of the selected session that was last at work, or "" if there is none.
func (s Source) LatestSession(ctx context.Context, selection queries.Selection) (id string, err error) {
	err = s.db.Read(ctx, selection, func(snapshot *queries.Snapshot) error {
		return queries.Each(ctx, snapshot, "latest_session", queries.Args{"in_selection": true}, func(name *SessionName) { id = name.ID })
	})
	return id, err
}
