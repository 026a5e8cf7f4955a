package event

// A Saving is a command's output that `observer run` shortened. What the proxy
// takes out of requests is the [Saved] of each call.
//
// It is dated at the command's end, and may have [OtherTool] and no session. Reports
// count it only once they find the tool call whose result names OutputID, or else the
// command that its session was running. They also allow for the client's own cut.
type Saving struct {
	Origin
	ID       string // unique to this run of the command
	OutputID string // that the full text is kept under

	OriginalBytes int64 // what the command wrote
	SentBytes     int64 // what was passed on in its place, with the closing note
}
