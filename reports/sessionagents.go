package reports

import (
	"slices"
	"time"
)

// An AgentIdentity says who an agent is, and where it hangs in its session's tree.
type AgentIdentity struct {
	AgentID       string `json:"agent_id"`        // empty for the main thread
	ParentAgentID string `json:"parent_agent_id"` // likewise
	Depth         int64  `json:"depth"`           // 0 for the main thread
	SpawnCallID   string `json:"spawn_call_id,omitempty"`
	Type          string `json:"agent_type,omitempty"`
	Description   string `json:"description,omitempty"` // or else the start of its task
}

func (a *AgentIdentity) identity() *AgentIdentity { return a }

// A SessionAgent is the main thread or a subagent, with what it used itself.
// Side calls belong to no agent.
type SessionAgent struct {
	AgentIdentity
	State string `json:"state,omitempty"` // see [Source.SetAgentStates]

	StartedAt       time.Time `json:"started_at,omitzero"`
	EndedAt         time.Time `json:"ended_at,omitzero"`
	Models          []string  `json:"models"`
	ToolCalls       int64     `json:"tool_calls"`
	FailedToolCalls int64     `json:"failed_tool_calls"`
	Usage
}

func (a *SessionAgent) take(step SessionStep) {
	if a.StartedAt.IsZero() {
		a.StartedAt = step.OccurredAt
	}
	a.EndedAt = step.OccurredAt
	if step.Kind == StepPrompt && a.AgentID != "" && a.Description == "" {
		a.Description = oneLine(step.Text, 100)
	}
	if step.Kind == StepTurn {
		a.add(*step.Usage)
		if !slices.Contains(a.Models, step.Model) {
			a.Models = append(a.Models, step.Model)
		}
	}
	for _, call := range step.ToolCalls {
		if a.ToolCalls++; call.failed() {
			a.FailedToolCalls++
		}
	}
}

// agentTree returns the agents that took steps, in the order of [nest].
func agentTree(steps []SessionStep, described []SessionAgent) []SessionAgent {
	facts := make(map[string]SessionAgent)
	for _, agent := range described {
		facts[agent.AgentID] = agent
	}
	agents := []SessionAgent{{Models: []string{}}}
	index := map[string]int{"": 0}
	for _, step := range steps {
		if _, known := index[step.AgentID]; !known {
			agent := facts[step.AgentID]
			agent.AgentID, agent.Models = step.AgentID, []string{}
			index[step.AgentID], agents = len(agents), append(agents, agent)
		}
		if step.Kind != StepSideCalls {
			agents[index[step.AgentID]].take(step)
		}
	}
	return nest(agents)
}

// nest takes the main thread and then the subagents in the order they began, and returns
// them depth first. One whose parent left no log, or is its own descendant, hangs from the main thread.
func nest[T any, P interface {
	*T
	identity() *AgentIdentity
}](agents []T) []T {
	root := P(&agents[0]).identity()
	isSubagent := make(map[string]bool)
	children := make(map[string][]P)
	var subagents []P
	for i := range agents[1:] {
		agent := P(&agents[i+1])
		who := agent.identity()
		subagents, isSubagent[who.AgentID] = append(subagents, agent), true
		children[who.ParentAgentID] = append(children[who.ParentAgentID], agent)
	}

	tree := []T{agents[0]}
	var place func(agent P, parent *AgentIdentity)
	place = func(agent P, parent *AgentIdentity) {
		who := agent.identity()
		if who.Depth > 0 {
			return
		}
		who.ParentAgentID, who.Depth = parent.AgentID, parent.Depth+1
		tree = append(tree, *agent)
		for _, child := range children[who.AgentID] {
			place(child, who)
		}
	}
	for _, agent := range subagents {
		if !isSubagent[agent.identity().ParentAgentID] {
			place(agent, root)
		}
	}
	for _, agent := range subagents {
		place(agent, root)
	}
	return tree
}
