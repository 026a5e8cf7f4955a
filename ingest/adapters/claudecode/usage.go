package claudecode

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
)

// assistant decodes one content block of a response. Every block's record
// repeats the usage, and all but the last may understate the output.
func (d *decoder) assistant(record *record, origin event.Origin, out *ingest.Recorder) {
	message := record.message
	if string(message.GetStringBytes("model")) == "<synthetic>" { // made up locally, and not billed
		if record.GetBool("isApiErrorMessage") {
			text := string(ingest.Text(message.Get("content")))
			status := ingest.Count(record.Value, "apiErrorStatus")
			_, _ = fmt.Sscanf(text, "API Error: %d", &status) // 2.0 gives it only here, if at all
			out.Marker(event.Marker{
				Origin: origin,
				ID:     d.recordID(origin),
				Kind:   event.APIError,
				Label:  cmp.Or(statusLabel(status), ingest.String(record.Value, "error")),
				Detail: text,
			})
		}
		return
	}
	d.trackFork(record, origin, out)
	d.response(record, origin, out)

	content := message.Get("content")
	reply := event.Message{Origin: origin, ID: d.Turn.ID, TurnID: d.Turn.ID, Role: event.Reply}
	out.Message(reply, content.GetStringBytes())
	for _, block := range content.GetArray() {
		switch string(block.GetStringBytes("type")) {
		case "text":
			out.Message(reply, block.GetStringBytes("text"))
		case "thinking", "redacted_thinking":
			if out.Narrating() {
				out.Reasoning(origin, d.recordID(origin))
			}
		case "tool_use":
			startCall(block, d.Turn.ID, origin, out)
		}
	}
}

// response updates d.Turn from an assistant record, and records it.
func (d *decoder) response(record *record, origin event.Origin, out *ingest.Recorder) {
	message := record.message
	usage := message.Get("usage")
	turn, iterations := ingest.AnthropicUsage(usage)
	turn.Origin = origin
	turn.Refused = string(message.GetStringBytes("stop_reason")) == "refusal"
	turn.Model, turn.ResponseID = d.Turn.Model, d.Turn.ResponseID
	ingest.Update(&turn.Model, message.GetStringBytes("model"))
	if id := message.GetStringBytes("id"); len(id) > 0 {
		ingest.Update(&turn.ResponseID, id)
	} else {
		turn.ResponseID = cmp.Or(string(record.request), ingest.String(record.Value, "uuid"), d.recordID(origin))
	}
	if requested := billedName(string(record.requestModel)); requested != turn.Model {
		turn.BilledAs = requested
	}

	turn.ID = turn.ResponseID
	sameResponse := turn.ResponseID == d.Turn.ResponseID
	switch {
	case sameResponse && turn.Prompt() == 0: // a gateway's block with no counts, or only the output
		turn.ID = d.Turn.ID
	case len(record.request) == 0:
		// Some relays give every response the same id; their prompts differ, or their days.
		call := fmt.Sprint(turn.ResponseID, " ", turn.Input, turn.CacheRead, turn.CacheWrite5m+turn.CacheWrite1h, " ")
		if turn.ID = call + origin.At.Format(time.DateOnly); strings.HasPrefix(d.Turn.ID, call) && origin.At.Sub(d.Turn.At) < time.Hour {
			turn.ID = d.Turn.ID // also across midnight
		}
	}
	switch {
	case turn.ID == d.Turn.ID:
		turn = merge(d.Turn, turn)
	case sameResponse && d.Turn.Total() == 0: // an empty early snapshot belongs to the call that follows
		turn.Origin = d.Turn.Origin
	}
	d.Turn = turn
	out.Turn(turn)

	for i, iteration := range iterations {
		if string(iteration.GetStringBytes("type")) == "advisor_message" {
			advice, _ := ingest.AnthropicUsage(iteration)
			advice.Origin, advice.ID, advice.Purpose = turn.Origin, fmt.Sprint(turn.ID, " advisor ", i), event.ForAdvice
			advice.Model = ingest.String(iteration, "model")
			out.Turn(advice)
		}
	}
}

// merge returns what two records of one response say together: the place of
// the first, and the counts of the one that got further.
func merge(first, second event.Turn) event.Turn {
	switch {
	case second.Output < first.Output:
		return first
	case second.Prompt() == 0:
		first.Output = second.Output
		return first
	default:
		second.Origin = first.Origin
		return second
	}
}

// modelCall decodes a call made outside the conversation. One record has what
// was sent, and a later one what came back.
func (d *decoder) modelCall(call *fastjson.Value, origin event.Origin, out *ingest.Recorder) {
	ingest.Update(&d.CallModel, call.GetStringBytes("sent", "model"))
	turn, _ := ingest.AnthropicUsage(call.Get("came", "usage"))
	turn.Origin, turn.Model, turn.Purpose = origin, d.CallModel, event.ForHelper
	turn.ID = cmp.Or(ingest.String(call, "came", "requestId"), d.recordID(origin))
	if string(call.GetStringBytes("source")) == "compact" {
		turn.Purpose = event.ForCompaction
	}
	out.Turn(turn)
}

// costState decodes a reading of the session's running bill, which also covers
// the calls that leave no record.
func (d *decoder) costState(record *record, origin event.Origin, out *ingest.Recorder) {
	elapsed := ingest.Count(record.Value, "totalDuration")
	reading := event.Bill{
		Origin:    origin,
		ReadingID: fmt.Sprint(origin.Session, " ", origin.At.UnixMilli(), elapsed, record.GetFloat64("totalCostUSD")),
		TakenAt:   origin.At,
	}
	if !d.Fork.CopiedTo.IsZero() {
		reading.Fork = d.Fork
	}
	// The elapsed time leaves out the pauses between resumes.
	ended := time.UnixMilli(record.GetInt64("startTime") + elapsed).UTC()
	if d.Elapsed > 0 {
		ended = time.UnixMilli(d.Resumed.UnixMilli() + elapsed - d.Elapsed).UTC()
	}
	if ended.After(origin.At) && ended.Year() < 10000 {
		reading.TakenAt = ended
	}
	d.Elapsed, d.Resumed = elapsed, time.Time{}

	var bills []event.Bill
	index := make(map[string]int) // a model has a second line for its [1m] variant
	record.GetObject("modelUsage").Visit(func(name []byte, usage *fastjson.Value) {
		model := billedName(string(name))
		if _, ok := index[model]; !ok {
			index[model], bills = len(bills), append(bills, reading)
		}
		bill, hour := &bills[index[model]], ingest.Count(usage, "cacheCreationEphemeral1hInputTokens")
		bill.Model = model
		bill.Input += ingest.Count(usage, "inputTokens")
		bill.CacheRead += ingest.Count(usage, "cacheReadInputTokens")
		bill.CacheWrite5m += max(0, ingest.Count(usage, "cacheCreationInputTokens")-hour)
		bill.CacheWrite1h += hour
		bill.Output += ingest.Count(usage, "outputTokens")
		bill.Reasoning += ingest.Count(usage, "thinkingTokens")
		bill.WebSearches += ingest.Count(usage, "webSearchRequests")
	})
	for _, bill := range bills {
		out.Bill(bill)
	}
}

// billedName drops the mark of the large context window from a model's name.
func billedName(model string) string { return strings.TrimSuffix(model, "[1m]") }
