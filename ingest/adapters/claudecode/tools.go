package claudecode

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
)

func startCall(block *fastjson.Value, turnID string, origin event.Origin, out *ingest.Recorder) {
	input, callID := block.Get("input"), ingest.String(block, "id")
	action := event.Action{
		Origin:    origin,
		ID:        turnID + " " + callID, // some gateways number the calls of each response from 0
		CallID:    callID,
		TurnID:    turnID,
		Name:      ingest.String(block, "name"),
		InputHash: ingest.Hash(input),
	}
	action.Operation = operation(action.Name, input)
	out.CallWith(input, action)
}

func operation(name string, input *fastjson.Value) event.Operation {
	arg := func(key string) string { return ingest.String(input, key) }
	switch name {
	case "Read", "NotebookRead":
		return ingest.ReadOperation(cmp.Or(arg("file_path"), arg("notebook_path")), ingest.Count(input, "offset"), ingest.Count(input, "limit"))
	case "Edit", "MultiEdit", "NotebookEdit":
		return event.Operation{Kind: event.Edit, Target: cmp.Or(arg("file_path"), arg("notebook_path"))}
	case "Write":
		return event.Operation{Kind: event.Write, Target: arg("file_path")}
	case "Bash", "PowerShell":
		return ingest.ShellOperation(arg("command"), "")
	case "Grep", "Glob", "LS":
		return event.Operation{Kind: event.Search, Target: arg("pattern"), Detail: arg("path")}
	case "WebFetch", "WebSearch":
		return event.Operation{Kind: event.Web, Target: cmp.Or(arg("url"), arg("query"))}
	case "Agent", "Task":
		return event.Operation{Kind: event.Spawn, Target: arg("description"), Detail: arg("subagent_type")}
	}
	if op, ok := ingest.MCPOperation(name); ok {
		return op
	}
	return event.Operation{Kind: event.Other, Target: arg("skill")}
}

// finishCall decodes a tool_result block of a user record.
func (d *decoder) finishCall(record *record, block *fastjson.Value, origin event.Origin, out *ingest.Recorder) {
	callID := block.GetStringBytes("tool_use_id")
	call := out.Pending(callID)
	content, failed := block.Get("content"), block.GetBool("is_error")
	if call == nil {
		out.StrayResult(origin, callID, failed, content)
		return
	}
	result := ingest.Ended(failed)
	switch {
	case call.Kind == event.Spawn:
		if child := ingest.String(record.Value, "toolUseResult", "agentId"); child != "" {
			out.Agent(event.Agent{Origin: origin, AgentID: child, ParentID: origin.Agent, CallID: call.CallID, Type: call.Detail, Description: call.Target})
		}
	case call.Name != "Bash" && call.Name != "PowerShell":
	case failed:
		output := ingest.Text(content)
		result.ExitCode = exitCode(output)
		out.Finish(callID, origin.At, result, output)
		return
	default:
		if details := record.Get("toolUseResult"); !details.Exists("backgroundTaskId") && !details.Exists("returnCodeInterpretation") {
			result = ingest.Exited(0)
		}
	}
	if out.Narrating() {
		if whole := d.savedOutput(ingest.Text(content)); whole != nil {
			out.Finish(callID, origin.At, result, whole)
			return
		}
	}
	out.FinishContent(callID, origin.At, result, content)
}

// exitCode returns the code that a failed command's output starts with. A
// command that was denied or timed out has none.
func exitCode(output []byte) *int64 {
	firstLine, _, _ := bytes.Cut(output, []byte("\n"))
	digits, ok := bytes.CutPrefix(firstLine, []byte("Exit code "))
	if !ok {
		return nil
	}
	code, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil {
		return nil
	}
	return &code
}
