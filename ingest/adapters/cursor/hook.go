package cursor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
)

// A Hook is what Cursor handed to a hook. Payloads have no time of their own.
type Hook struct {
	Payload *fastjson.Value
	At      time.Time
}

func (h Hook) text(keys ...string) string { return ingest.String(h.Payload, keys...) }

func (h Hook) origin() event.Origin {
	folder := ingest.NativePath(cmp.Or(h.text("workspace_roots", "0"), h.text("cwd"))) // spelled as in a URI
	return event.Origin{Scope: event.Scope{Session: h.text("conversation_id"), Folder: folder, Witness: byHook}, At: h.At}
}

// id returns the ID of the event known as name in its conversation. One with no
// name is like no other.
func (h Hook) id(name string) string {
	return "cursor hook " + h.text("conversation_id") + " " + cmp.Or(name, h.At.Format(time.RFC3339Nano))
}

// Turn returns the usage that stop and afterAgentResponse both give for a
// generation, or nil if this build gives none.
func (h Hook) Turn() *event.Turn {
	generation := h.text("generation_id")
	turn := event.Turn{Origin: h.origin(), ID: h.id(generation), ResponseID: generation, Model: exportedName(h.text("model")), IsSum: true}
	count := func(key string) int64 { return ingest.Count(h.Payload, key) }
	turn.Tokens = event.SplitPrompt(count("input_tokens"), count("cache_read_tokens"), count("cache_write_tokens"), count("output_tokens"))
	if turn.Total() == 0 {
		return nil
	}
	if generation == "" { // only the counts show the two events to be one
		turn.ID = h.id(fmt.Sprint(turn.Tokens))
	}
	return &turn
}

// Action returns the call of a postToolUse or postToolUseFailure, and its output.
func (h Hook) Action(failed bool) (action *event.Action, output string) {
	input, result := unwrap(h.Payload.Get("tool_input")), unwrap(h.Payload.Get("tool_output"))
	action = &event.Action{Origin: h.origin(), CallID: h.text("tool_use_id"), Name: h.text("tool_name"), InputHash: ingest.Hash(input)}
	generation := h.text("generation_id")
	action.ID, action.TurnID = h.id(action.CallID)+" "+generation, h.id(generation)
	action.Operation = operation(action.Name, arguments{input})
	if tool, ok := strings.CutPrefix(action.Name, "MCP:"); ok {
		action.Operation = event.Operation{Kind: event.MCP, Target: tool}
	}

	action.Result = ingest.Ended(failed)
	output = cmp.Or(h.text("error_message"), h.text("tool_output"))
	if output == "" && ingest.Has(result) {
		output = result.String()
	}
	if action.Name == "Shell" && ingest.Has(result, "exitCode") && !failed {
		action.Result = ingest.Exited(result.GetInt64("exitCode"))
		output = arguments{result}.text("output", "stdout") + ingest.String(result, "stderr")
	}
	action.Duration = time.Duration(min(ingest.Count(h.Payload, "duration"), maxDurationMillis)) * time.Millisecond
	action.At = h.At.Add(-action.Duration)
	return action, output
}

const maxDurationMillis = 7 * 24 * 60 * 60 * 1000

// Compaction returns the marker of a preCompact.
func (h Hook) Compaction() event.Marker {
	tokens := ingest.Count(h.Payload, "context_tokens")
	return event.Marker{
		Origin: h.origin(), ID: h.id(fmt.Sprint(h.text("generation_id"), " ", tokens)),
		Kind: event.Compaction, Label: h.text("trigger"), Tokens: tokens,
	}
}

// unwrap returns the object that v spells as JSON text, or else v.
func unwrap(v *fastjson.Value) *fastjson.Value {
	if inner, err := fastjson.ParseBytes(v.GetStringBytes()); err == nil && inner.Type() == fastjson.TypeObject {
		return inner
	}
	return v
}
