package backfill

import "slices"

// A Mode names the logs to read again to bring some facts up to date.
type Mode struct {
	Name     string
	Tools    []string // empty means every tool
	Recovers string
}

// All is the mode that covers the others.
var All = Mode{Name: "all", Tools: []string{}, Recovers: "everything"}

// ForTool returns the mode that reads all of one tool's logs.
func ForTool(tool string) Mode {
	return Mode{Name: "tool " + tool, Tools: []string{tool}, Recovers: "everything"}
}

// Named are the modes for particular facts. Since a replay recovers all that a
// log holds, those with the same tools do the same work.
var Named = []Mode{
	{"is-sidechain", []string{"claude-code"}, "which work was a subagent's"},
	{"cache-tier", []string{"claude-code"}, "5-minute and 1-hour cache writes"},
	{"message-id", []string{"claude-code", "codex", "cursor", "opencode"}, "response ids"},
	{"claudecode-user-prompts", []string{"claude-code"}, "prompts"},
	{"claudecode-api-errors", []string{"claude-code"}, "API errors"},
	{"codex-reasoning", []string{"codex"}, "replies and reasoning tokens"},
	{"codex-project-root", []string{"codex"}, "working folders"},
	{"cursor-model", []string{"cursor"}, "models"},
	{"cursor-user-prompts", []string{"cursor"}, "prompts"},
	{"cursor-subagents", []string{"cursor"}, "subagents"},
	{"copilot-message-id", []string{"copilot"}, "response ids"},
	{"opencode-message-id", []string{"opencode"}, "message ids"},
	{"opencode-parts", []string{"opencode"}, "tool outputs and durations"},
	{"opencode-tokens", []string{"opencode"}, "token counts"},
	{"openclaw-action-types", []string{"openclaw"}, "kinds of tool call"},
	{"openclaw-model", []string{"openclaw"}, "models"},
	{"openclaw-reasoning", []string{"openclaw"}, "replies and reasoning tokens"},
	{"pi-message-id", []string{"pi"}, "response ids"},
}

// Modes returns the whole table: [All], a mode for each of tools, and [Named].
func Modes(tools []string) []Mode {
	modes := []Mode{All}
	for _, tool := range tools {
		modes = append(modes, ForTool(tool))
	}
	return append(modes, Named...)
}

func (m Mode) covers(tool string) bool { return len(m.Tools) == 0 || slices.Contains(m.Tools, tool) }
