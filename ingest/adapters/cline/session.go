package cline

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
	"observer/internal/lazy"
)

// A session's folder holds ID.json, its manifest, and a file of messages for the
// lead agent and for each subagent.
const messagesSuffix = ".messages.json"

func manifestPath(path string) string {
	dir := filepath.Dir(path)
	return filepath.Join(dir, filepath.Base(dir)+".json")
}

func sessionCompanions(path string) []string { return []string{manifestPath(path)} }

// A session is one agent's file of messages being decoded.
type session struct {
	conversation
	manifest *fastjson.Value
	parent   string // of a fork
	forkedAt time.Time

	// uncounted are the replies since the last with counts. Some versions put the
	// counts of all the calls that a prompt led to on its last reply.
	uncounted []event.Turn
}

// openSession returns the session that wrote a file. A subagent's id is its
// session's, two underscores and its own.
func openSession(path, id string, out *ingest.Recorder) *session {
	manifest := ingest.CompanionJSON(manifestPath(path))
	fork := manifest.Get("metadata", "fork")
	s := &session{manifest: manifest, parent: ingest.String(fork, "forkedFromSessionId")}
	s.forkedAt, _ = time.Parse(time.RFC3339, ingest.String(fork, "forkedAt"))
	s.out, s.scope.Branch = out, ingest.String(manifest, "metadata", "git", "branch")
	s.scope.Folder = ingest.FirstString(manifest, "cwd", "workspace_root")
	s.scope.Session, _, _ = strings.Cut(cmp.Or(id, filepath.Base(filepath.Dir(path))), "__")
	if id != s.scope.Session {
		s.scope.Agent = id
	}
	out.Time(manifest.GetStringBytes("started_at"))
	out.UnixMilli(startOf(s.scope.Session))
	return s
}

func decodeSession(path string, doc *fastjson.Value, out *ingest.Recorder) error {
	if !ingest.Has(doc, "messages") {
		return errNotList
	}
	id := ingest.String(doc, "sessionId")
	s := openSession(path, id, out)
	parentAgent := ingest.String(doc, "origin", "parentThreadId")
	if role := ingest.String(doc, "agent"); role == "subagent" || role == "teammate" {
		s.scope.Session, _, _ = strings.Cut(cmp.Or(parentAgent, s.scope.Session), "__")
		s.scope.Agent = cmp.Or(s.scope.Agent, s.scope.Session+"__"+strings.TrimSuffix(filepath.Base(path), messagesSuffix))
	}
	messages := doc.GetArray("messages")
	copied := copiedFromTask(messages)
	s.decodeCopy(messages[:copied])
	for i := copied; i < len(messages); i++ {
		s.decodeMessage(i, messages[i])
	}
	if len(messages) == 0 {
		return nil
	}

	origin := out.Origin(s.scope, s.origin.At)
	if s.scope.Agent == "" {
		title := cmp.Or(ingest.String(s.manifest, "metadata", "title"), s.firstPrompt)
		out.Session(event.Session{Origin: origin, Title: title, Version: ingest.String(doc, "origin", "version"), ForkedFrom: s.parent})
	} else {
		agent := event.Agent{Origin: origin, AgentID: s.scope.Agent, Type: ingest.String(doc, "agent"), Description: s.firstPrompt}
		if parentAgent != s.scope.Session {
			agent.ParentID = parentAgent
		}
		out.Agent(agent)
	}
	s.linkSubagents(path)
	return nil
}

// place makes the message at index i the current record. Its id is the same in a fork.
func (s *session) place(i int, message *fastjson.Value) (id string, at time.Time) {
	ms := timeOf(message)
	s.out.SetPosition(int64(i))
	at = s.out.UnixMilli(ms)
	s.isReplay = at.Before(s.forkedAt)
	if id = ingest.String(message, "id"); id == "" {
		id = cmp.Or(s.scope.Agent, s.scope.Session) + "#" + strconv.Itoa(i)
	}
	return id + " " + strconv.FormatInt(ms, 10), at
}

// hidesReasoning matches the models whose reasoning Cline takes out of the output.
var hidesReasoning = lazy.Regexp(`gpt-[5-9]|gemini-(2\.5|[3-9])|(^|/)o\d`)

func (s *session) decodeMessage(i int, message *fastjson.Value) {
	id, at := s.place(i, message)
	prompts := s.prompts
	s.decode(message, id, id, at)
	switch {
	case ingest.String(message, "metadata", "displayRole") == "error":
		s.out.Marker(event.Marker{Origin: s.origin, ID: id, Kind: event.APIError, Detail: string(ingest.Text(message.Get("content")))})
	case s.prompts > prompts:
		for _, turn := range s.uncounted {
			s.out.Turn(turn)
		}
		s.uncounted = nil
	case isReply(message):
		turn := s.turn(message)
		if turn.NotRecorded = turn.Total() == 0; turn.NotRecorded && !message.Exists("metrics") {
			s.uncounted = append(s.uncounted, turn)
			return
		}
		if hidesReasoning().MatchString(turn.Model) {
			turn.Estimated = "reasoning tokens are not logged"
		}
		turn.IsSum, s.uncounted = len(s.uncounted) > 0, nil
		s.out.Turn(turn)
	}
}

// turn returns the turn of the message just decoded.
func (s *session) turn(message *fastjson.Value) event.Turn {
	metrics := message.Get("metrics")
	return event.Turn{
		Origin: s.origin, ID: s.id, LoggedUSD: metrics.GetFloat64("cost"),
		Model: cmp.Or(ingest.String(message, "modelInfo", "id"), ingest.String(s.manifest, "model")),
		Tokens: withoutCache(event.Tokens{
			Input:        ingest.Count(metrics, "inputTokens"),
			CacheRead:    ingest.Count(metrics, "cacheReadTokens"),
			CacheWrite5m: ingest.Count(metrics, "cacheWriteTokens"),
			Output:       ingest.Count(metrics, "outputTokens"),
		}),
	}
}

// copiedFromTask returns how many messages were copied from a task that the session
// resumes. Their last reply has the task's totals, and a warning follows them.
func copiedFromTask(messages []*fastjson.Value) int {
	warning := slices.IndexFunc(messages, func(message *fastjson.Value) bool {
		return isResumeWarning(message.GetStringBytes("content")) || isResumeWarning(message.GetStringBytes("content", "0", "text"))
	})
	if warning >= 0 {
		return warning
	}
	return 1 + slices.IndexFunc(messages, func(message *fastjson.Value) bool {
		return string(message.GetStringBytes("modelInfo", "provider")) == "unknown"
	})
}

func isResumeWarning(text []byte) bool {
	return bytes.HasPrefix(text, []byte("Warning: this is a legacy conversation"))
}

// decodeCopy records what was copied from a task, whose id the session took, so
// that it counts only until the task's own folder is read.
func (s *session) decodeCopy(messages []*fastjson.Value) {
	own := s.scope
	s.scope.Session, s.scope.Witness, s.hasXML = cmp.Or(s.parent, own.Session), copiedHistory, true
	for i, message := range messages {
		id, at := s.place(i, message)
		s.decode(message, id, "", at)
		turn := s.turn(message)
		turn.Witness, turn.IsSum = lifetimeTotal, true
		s.out.Turn(turn)
	}
	s.scope, s.hasXML = own, false
}

// linkSubagents records which call spawned each subagent. Nothing names both, so a
// call is matched to the first subagent after it that was given its task. A
// subagent's file is complete before its result is in this one.
func (s *session) linkSubagents(path string) {
	if len(s.spawns) == 0 {
		return
	}
	type child struct {
		id   string
		task string
		ms   int64
	}
	var children []child
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, messagesSuffix) && name != filepath.Base(path) {
			doc := ingest.CompanionJSON(filepath.Join(filepath.Dir(path), name))
			first := doc.Get("messages", "0")
			children = append(children, child{ingest.String(doc, "sessionId"), string(ingest.Text(first.Get("content"))), timeOf(first)})
		}
	}
	slices.SortStableFunc(children, func(a, b child) int { return cmp.Compare(a.ms, b.ms) })
	for _, spawn := range s.spawns {
		if i := slices.IndexFunc(children, func(c child) bool { return c.task == spawn.Target && c.ms >= spawn.At.UnixMilli() }); i >= 0 {
			s.out.Agent(event.Agent{Origin: spawn.Origin, AgentID: children[i].id, ParentID: spawn.Agent, CallID: spawn.CallID})
			children = slices.Delete(children, i, i+1)
		}
	}
}

// decodeCompaction reads a session's latest summary. The messages kept beside it
// are copies, and the call that wrote it is not logged.
func decodeCompaction(path string, doc *fastjson.Value, out *ingest.Recorder) error {
	s := openSession(path, "", out)
	out.Time(doc.GetStringBytes("updated_at"))
	for _, message := range doc.GetArray("messages") {
		if summary := message.Get("metadata"); ingest.String(summary, "kind") == "compaction_summary" {
			origin := out.Origin(s.scope, out.UnixMilli(summary.GetInt64("generatedAt")))
			origin.Replay = origin.At.Before(s.forkedAt)
			id := strconv.FormatUint(ingest.Hash(summary), 36)
			out.Marker(event.Marker{Origin: origin, ID: id, Kind: event.Compaction, Label: "summary", Tokens: ingest.Count(summary, "tokensBefore")})
		}
	}
	return nil
}
