package event

import "time"

// OtherTool is the tool of a [Call] whose client the proxy does not recognize.
const OtherTool = "other"

// An API is one of the protocols that the proxy can read.
type API string

// The APIs.
const (
	Messages        API = "messages"
	ChatCompletions API = "chat_completions"
	Responses       API = "responses"
)

// An Outcome says how a [Call] ended.
type Outcome string

// The outcomes of calls.
const (
	Completed Outcome = "completed"
	Errored   Outcome = "error"   // refused, or failed on the way
	Aborted   Outcome = "aborted" // either side hung up before the end
)

// A Call is a request to a model, as the proxy saw it. Its ID is the proxy's own:
// the warehouse finds out which logged turn, if any, is the same call.
//
// Work that a response bills apart, such as an advisor's, is a further Call with
// nothing but its Turn.
type Call struct {
	Turn // dated at the request; without tokens if it was not billed

	API       API
	RequestID string // the provider's
	Status    int    // of HTTP; 0 if no response came
	Outcome   Outcome
	Error     string // the kind of error, such as overloaded_error; never a message

	Latency    time.Duration // until the response ended
	FirstToken time.Duration // until a stream's first output; 0 if there was none

	Saved Saved `json:",omitzero"`
}

// IsBilled reports whether c counts as a turn.
func (c *Call) IsBilled() bool { return c.Total() > 0 || c.NotRecorded }

// Saved is what a rewrite took out of a request.
type Saved struct {
	Bytes    int64
	NewBytes int64 // the part of Bytes that no earlier request had

	// The tool results that NewBytes came out of, and their size before.
	NewResults, NewOriginalBytes int64
}
