// Package hook turns what coding tools hand to their hooks and status lines into
// records for the spool.
package hook

// Events returns the events to register for tool, as that tool spells them, or
// nil if it has no hooks. Each adds something that the logs lack, or marks a
// good time to save them. None is a gate, which could block the tool.
func Events(tool string) []string {
	switch tool {
	case "claude-code", "gemini-cli":
		return []string{"SessionStart", "Notification", "SessionEnd"}
	case "codex":
		return []string{"SessionStart", "Stop"}
	case "cursor":
		return []string{"postToolUse", "postToolUseFailure", "afterAgentResponse", "stop", "preCompact"}
	}
	return nil
}

// Reply returns what tool must read from a hook to carry on as if there were none.
// It never holds a decision on a permission.
func Reply(tool, event string) string {
	switch {
	case tool == "cursor" && event == "beforeSubmitPrompt":
		return `{"continue":true}` + "\n"
	case tool == "cursor" || tool == "gemini-cli":
		return "{}\n"
	}
	return "" // the others show a hook's output to the model
}
