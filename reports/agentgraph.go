package reports

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"observer/queries"
)

// The states of an agent. docs/agents.md gives the rules, which the dashboard's
// reducer also applies to any past moment.
const (
	AgentRunning = "running"
	AgentDone    = "done"
	AgentFailed  = "failed"
	AgentStopped = "stopped" // it fell silent in the middle of its work
)

// No log says that its process has ended, so silence has to.
const (
	maxSilence       = 5 * time.Minute
	maxSilenceInCall = 30 * time.Minute
)

// A GraphAgent is a node of a session's graph. It exists from its spawning call on, so
// one that has no log stands under the id of that call, after "call:".
type GraphAgent struct {
	AgentIdentity
	State     string    `json:"state"`
	IsTeam    bool      `json:"is_team,omitempty"`
	StartedAt time.Time `json:"started_at,omitzero"`
	LastAt    time.Time `json:"last_at,omitzero"` // of anything in its log; zero if it has none

	// These tell of the spawning call, once it has returned.
	SpawnStatus string    `json:"spawn_status,omitempty"`
	ReturnedAt  time.Time `json:"returned_at,omitzero"`
	IsAwaited   bool      `json:"is_awaited,omitempty"` // until then
}

// A graphRow is a row of graph_agents.sql.
type graphRow struct {
	GraphAgent
	Session    string    `json:"session_id"`
	IsCall     bool      `json:"is_call"`
	IsClaimed  bool      `json:"is_claimed"` // whether the call is known to have spawned an agent that has a log
	LastEvent  string    `json:"last_event"`
	OpenCallAt time.Time `json:"open_call_at"`
	MessageAt  time.Time `json:"message_at"`
}

// agentGraphs returns the agents of each session as they are at now, in the order of [nest].
func agentGraphs(ctx context.Context, snapshot *queries.Snapshot, ids []string, now time.Time) (map[string][]GraphAgent, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := queries.All[graphRow](ctx, snapshot, "graph_agents", queries.Args{"ids": ids})
	bySession := make(map[string][]graphRow)
	for _, row := range rows {
		bySession[row.Session] = append(bySession[row.Session], row)
	}
	graphs := make(map[string][]GraphAgent)
	for _, id := range ids {
		graphs[id] = agentGraph(bySession[id], now)
	}
	return graphs, err
}

// agentGraph joins agents to the calls that spawned them. Rows are in order of time.
func agentGraph(rows []graphRow, now time.Time) []GraphAgent {
	calls := make(map[string]graphRow)
	for _, row := range rows {
		if row.IsCall {
			calls[row.SpawnCallID] = row
		}
	}
	var main graphRow
	var subagents, awaiting, returned []graphRow // the last two are calls that no log ties to an agent
	for _, row := range rows {
		switch {
		case row.IsClaimed:
		case row.IsCall && row.SpawnStatus == "":
			awaiting = append(awaiting, row)
		case row.IsCall:
			returned = append(returned, row)
		case row.AgentID == "":
			main = row
		default:
			// Some tools name the agent only in the call's result. Until then, agents take the calls in turn.
			if row.SpawnCallID == "" {
				if i := slices.IndexFunc(awaiting, func(call graphRow) bool { return row.StartedAt.Sub(call.StartedAt) < maxSilence }); i >= 0 {
					row.SpawnCallID, row.ParentAgentID = awaiting[i].SpawnCallID, awaiting[i].ParentAgentID
					awaiting = slices.Delete(awaiting, i, i+1)
				}
			}
			if call, ok := calls[row.SpawnCallID]; ok {
				row.spawnedBy(call)
			}
			subagents = append(subagents, row)
		}
	}
	for _, call := range slices.Concat(awaiting, returned) {
		call.AgentID = "call:" + call.SpawnCallID
		call.spawnedBy(call)
		subagents = append(subagents, call)
	}
	slices.SortStableFunc(subagents, func(a, b graphRow) int { return a.StartedAt.Compare(b.StartedAt) })

	var agents []GraphAgent
	for _, row := range append([]graphRow{main}, subagents...) {
		row.State, row.Description = row.stateAt(now), oneLine(row.Description, 100)
		row.IsTeam = strings.HasPrefix(row.Type, "team-") || strings.HasPrefix(row.Type, "worker-")
		agents = append(agents, row.GraphAgent)
	}
	agents = nest(agents)

	// Silence is no sign that an agent has stopped while its subagent is running.
	hasRunning := make(map[string]bool)
	for i := range slices.Backward(agents) {
		agent := &agents[i]
		if agent.State == AgentStopped && hasRunning[agent.AgentID] {
			agent.State = AgentRunning
		}
		if agent.State == AgentRunning {
			hasRunning[agent.ParentAgentID] = true
		}
	}
	return agents
}

func (r *graphRow) spawnedBy(call graphRow) {
	r.Type, r.Description = cmp.Or(r.Type, call.Type), cmp.Or(r.Description, call.Description)
	r.StartedAt = slices.MinFunc([]time.Time{r.StartedAt, call.StartedAt}, time.Time.Compare)
	r.SpawnStatus, r.ReturnedAt = call.SpawnStatus, call.ReturnedAt
	if r.IsAwaited = call.SpawnStatus == ""; r.IsAwaited {
		r.ReturnedAt = time.Time{}
	}
}

func (r *graphRow) stateAt(now time.Time) string {
	hasReturned := r.SpawnStatus != "" && !r.ReturnedAt.Before(r.LastAt)
	silence := now.Sub(cmp.Or(r.LastAt, r.StartedAt))
	isInCall := !r.OpenCallAt.IsZero() && !r.OpenCallAt.Before(r.MessageAt)
	switch {
	case hasReturned && r.SpawnStatus == "failed", r.LastEvent == "api_error":
		return AgentFailed
	case hasReturned && (r.LastEvent == "call" || r.IsCall), r.LastEvent == "reply" && (!r.IsAwaited || silence > maxSilence):
		return AgentDone
	case silence <= maxSilence, isInCall && silence <= maxSilenceInCall:
		return AgentRunning
	default:
		return AgentStopped
	}
}

// SetAgentStates makes the agents of d those of its graph at now, each with its state.
func (s Source) SetAgentStates(ctx context.Context, d *SessionDetail, now time.Time) error {
	return s.db.Read(ctx, queries.Selection{Zone: d.Session.StartedAt.Location()}, func(snapshot *queries.Snapshot) error {
		graphs, err := agentGraphs(ctx, snapshot, []string{d.Session.ID}, now)
		logged := make(map[string]SessionAgent)
		for _, agent := range d.Agents {
			logged[agent.AgentID] = agent
		}
		d.Agents = nil
		for _, node := range graphs[d.Session.ID] {
			agent, hasLog := logged[node.AgentID]
			if !hasLog {
				agent.Models = []string{}
			}
			node.Description = cmp.Or(node.Description, agent.Description)
			agent.AgentIdentity, agent.State = node.AgentIdentity, node.State
			d.Agents = append(d.Agents, agent)
		}
		return err
	})
}
