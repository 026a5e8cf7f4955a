package compress

import (
	"strings"
	"unicode"
)

// maxHeaderBytes bounds the lines that Codex puts before "Output:".
const maxHeaderBytes = 300

// unwrap parts a tool's output from what the client put around it: Codex's header,
// and Claude Code's reminders, which can hold the user's words and can come and go.
// Keys depend on this, so it must never change.
func unwrap(text string) (before, output, after string) {
	before = headerOf(text)
	output, _, _ = strings.Cut(text[len(before):], "<system-reminder>")
	output = strings.TrimRightFunc(output, unicode.IsSpace)
	return before, output, text[len(before)+len(output):]
}

func headerOf(text string) string {
	const last = "\nOutput:\n"
	lines, _, ok := strings.Cut(text[:min(len(text), maxHeaderBytes)], last)
	if !ok || !strings.Contains(lines, "Wall time") {
		return ""
	}
	return text[:len(lines)+len(last)]
}

// reportsFailure reports whether text has a header that tells of a failed command.
func reportsFailure(text string) bool {
	for line := range strings.Lines(headerOf(text)) {
		for _, prefix := range []string{"Process exited with code ", "Exit code: ", "Script failed"} {
			if code, ok := strings.CutPrefix(line, prefix); ok && code != "0\n" {
				return true
			}
		}
	}
	return false
}
