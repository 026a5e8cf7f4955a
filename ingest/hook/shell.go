package hook

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
)

// A ShellResult is a command that Claude Code has run, with success, and whose
// output the model is yet to see. The user's permission rules have had their say
// by then, so replacing the output cannot get around them.
type ShellResult struct {
	event.Scope
	Line, Output string

	response *fastjson.Value
}

// DecodeShellResult returns nil unless payload holds all the output of a finished command.
func DecodeShellResult(tool, name string, payload *fastjson.Value) *ShellResult {
	response := payload.Get("tool_response")
	if tool != "claude-code" || name != "PostToolUse" || ingest.String(payload, "tool_name") != "Bash" || isFromCursor(payload) ||
		ingest.String(response, "stdout") == "" || response.GetBool("interrupted") || response.GetBool("isImage") ||
		ingest.Has(response, "backgroundTaskId") ||
		ingest.Has(response, "persistedOutputPath") { // the model gets only a preview of that file
		return nil
	}
	return &ShellResult{
		Scope: originOf(payload, time.Time{}).Scope,
		Line:  ingest.String(payload, "tool_input", "command"),
		// Claude Code has trimmed the last line's end.
		Output:   ingest.String(response, "stdout") + "\n",
		response: response,
	}
}

// Replace returns the reply that has the model given output in place of the command's.
func (r *ShellResult) Replace(output string) []byte {
	text, _ := json.Marshal(strings.TrimSuffix(output, "\n")) // cannot fail for a string
	r.response.Set("stdout", fastjson.MustParseBytes(text))
	return fmt.Appendf(nil, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":%s}}`+"\n", r.response.MarshalTo(nil))
}
