package proxy

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"

	"github.com/valyala/fastjson"

	"observer/ingest/event"
)

// A request is what a client says of a call.
type request struct {
	scope       event.Scope
	model, tier string
	purpose     event.Purpose
	isWarmUp    bool // it only readies a socket, and generates nothing
	isChatGPT   bool
}

// clientOf reads the headers by which clients name themselves and their sessions.
func clientOf(header http.Header) request {
	get := func(name string) string { return label([]byte(header.Get(name))) }
	r := request{isChatGPT: header["Chatgpt-Account-Id"] != nil, scope: event.Scope{
		Tool:    event.OtherTool,
		Session: cmp.Or(get("X-Claude-Code-Session-Id"), get("Session-Id"), get("Session_id"), get("X-Session-Id")),
		Agent:   get("X-Claude-Code-Agent-Id"),
	}}
	switch agent := header.Get("User-Agent"); {
	case header["X-Claude-Code-Session-Id"] != nil || strings.HasPrefix(agent, "claude-cli/"):
		r.scope.Tool = "claude-code"
	case strings.HasPrefix(strings.ToLower(cmp.Or(header.Get("Originator"), agent)), "codex"):
		r.scope.Tool = "codex"
		r.setThread(get("Thread-Id"))
	}
	r.readCodexMetadata([]byte(header.Get("X-Codex-Turn-Metadata")))
	return r
}

// read takes in a request's body.
func (r *request) read(body *fastjson.Value) {
	r.model, r.tier = label(body.GetStringBytes("model")), label(body.GetStringBytes("service_tier"))
	generate := body.Get("generate")
	r.isWarmUp = generate != nil && generate.Type() == fastjson.TypeFalse
	r.readCodexMetadata(body.GetStringBytes("client_metadata", "x-codex-turn-metadata"))

	// Before it had a header for its session, Claude Code put that in the user's id.
	user := body.GetStringBytes("metadata", "user_id")
	session := []byte(fastjson.GetString(user, "session_id"))
	if len(session) == 0 {
		_, session, _ = bytes.Cut(user, []byte("_session_"))
	}
	if r.scope.Session == "" && len(session) > 0 {
		r.scope.Tool, r.scope.Session = "claude-code", label(session)
	}
}

// readCodexMetadata reads the JSON that Codex sends in a header, and again with each
// request on a socket.
func (r *request) readCodexMetadata(text []byte) {
	metadata, err := fastjson.ParseBytes(text)
	if err != nil {
		return
	}
	r.scope.Tool, r.scope.Session = "codex", cmp.Or(label(metadata.GetStringBytes("session_id")), r.scope.Session)
	r.setThread(label(metadata.GetStringBytes("thread_id")))
	if r.purpose = ""; string(metadata.GetStringBytes("request_kind")) == "compaction" {
		r.purpose = event.ForCompaction
	}
	if workspaces := metadata.GetObject("workspaces"); workspaces != nil && workspaces.Len() == 1 {
		workspaces.Visit(func(root []byte, _ *fastjson.Value) { r.scope.Folder = string(root) })
	}
}

// setThread notes a thread of Codex, which is a subagent unless it is the session's own.
func (r *request) setThread(thread string) {
	switch r.scope.Session = cmp.Or(r.scope.Session, thread); thread {
	case "":
	case r.scope.Session:
		r.scope.Agent = ""
	default:
		r.scope.Agent = thread
	}
}

const maxLabelBytes = 200

// label returns text if it can be a name or an id, and else "", so that no prose is recorded.
func label(text []byte) string {
	if len(text) > maxLabelBytes || bytes.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return ""
	}
	return string(text)
}
