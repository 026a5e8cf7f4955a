// Package hook takes in what coding tools hand to their hooks, and reads it back
// from the spool as events.
package hook

// Events returns the events to register for tool, as that tool spells them, or
// nil if it has no hooks. Each adds something that the logs lack, or marks a
// good time to save them. None is a gate, which could block the tool.
func Events(tool string) []string {
	switch tool {
	case "claude-code":
		return []string{"SessionStart", "Notification", "SessionEnd"}
	case "codex":
		return []string{"SessionStart", "Stop"}
	case "gemini-cli":
		return []string{"SessionStart", "Notification", "SessionEnd"}
	case "cursor":
		return []string{"postToolUse", "postToolUseFailure", "afterAgentResponse", "stop", "preCompact"}
	}
	return nil
}
