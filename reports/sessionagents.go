package reports

import (
	"slices"
	"time"
)

// A SessionAgent is the main thread or a subagent, with what it used itself.
// Side calls belong to no agent.
type SessionAgent struct {
	AgentID       string `json:"agent_id"`        // empty for the main thread
	ParentAgentID string `json:"parent_agent_id"` // likewise
	Depth         int64  `json:"depth"`           // 0 for the main thread
	SpawnCallID   string `json:"spawn_call_id,omitempty"`
	Type          string `json:"agent_type,omitempty"`
	Description   string `json:"description,omitempty"` // or else the start of its task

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

// agentTree returns the agents that took steps, depth first, with siblings in the order
// they began. One whose parent left no log, or is its own descendant, hangs from the main thread.
func agentTree(steps []SessionStep, described []SessionAgent) []SessionAgent {
	facts := make(map[string]SessionAgent)
	for _, agent := range described {
		facts[agent.AgentID] = agent
	}
	root := &SessionAgent{Models: []string{}}
	agents := map[string]*SessionAgent{"": root}
	var subagents []*SessionAgent
	children := make(map[string][]*SessionAgent)
	for _, step := range steps {
		if agents[step.AgentID] == nil {
			agent := facts[step.AgentID]
			agent.AgentID, agent.Models = step.AgentID, []string{}
			agents[agent.AgentID], subagents = &agent, append(subagents, &agent)
			children[agent.ParentAgentID] = append(children[agent.ParentAgentID], &agent)
		}
		if step.Kind != StepSideCalls {
			agents[step.AgentID].take(step)
		}
	}

	tree := []SessionAgent{*root}
	var place func(agent, parent *SessionAgent)
	place = func(agent, parent *SessionAgent) {
		if agent.Depth > 0 {
			return
		}
		agent.ParentAgentID, agent.Depth = parent.AgentID, parent.Depth+1
		tree = append(tree, *agent)
		for _, child := range children[agent.AgentID] {
			place(child, agent)
		}
	}
	for _, agent := range subagents {
		if agent.ParentAgentID == "" || agents[agent.ParentAgentID] == nil {
			place(agent, root)
		}
	}
	for _, agent := range subagents {
		place(agent, root)
	}
	return tree
}
