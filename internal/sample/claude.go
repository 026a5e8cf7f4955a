package sample

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A claudeSession is what a Claude Code session shares with its subagents.
type claudeSession struct {
	*generator
	workspace
	sessionID string
	started   time.Time
	spent     map[model]Tokens // what cost-state reports; a fork inherits it
}

// A claudeLog is a transcript of Claude Code 2.1.
type claudeLog struct {
	*claudeSession
	out      *logFile
	calls    *logFile // compaction calls; nil until there is one
	model    model
	agentID  string // empty on the main thread
	lastUUID string
}

func newClaudeLog(g *generator, w workspace, m model) *claudeLog {
	s := &claudeSession{generator: g, workspace: w, sessionID: g.uuid(), started: g.now, spent: map[model]Tokens{}}
	l := &claudeLog{claudeSession: s, out: g.create(s.folder() + ".jsonl"), model: m}
	l.out.printf(`{"type":"queue-operation","operation":"dequeue","timestamp":"%s","sessionId":"%s"}`+"\n", g.timestamp(), s.sessionID)
	return l
}

func (s *claudeSession) folder() string {
	return filepath.Join(s.home, ".claude", "projects", strings.ReplaceAll(s.root, "/", "-"), s.sessionID)
}

func (s *claudeSession) spend(m model, usage Tokens) { s.spent[m] = s.spent[m].plus(usage) }

func (l *claudeLog) subagent(spawn *call, m model) *claudeLog {
	path := filepath.Join(l.folder(), "subagents", "agent-"+spawn.agentID)
	meta := l.create(path + ".meta.json")
	meta.printf(`{"agentType":"Explore","description":%s,"toolUseId":"toolu_%s","spawnDepth":1}`, quote(spawn.target), spawn.id)
	meta.close()
	return &claudeLog{claudeSession: l.claudeSession, out: l.create(path + ".jsonl"), model: m, agentID: spawn.agentID}
}

// fork starts a session with a copy of the conversation in l, which must be closed.
func (l *claudeLog) fork() *claudeLog {
	fork := newClaudeLog(l.generator, l.workspace, l.model)
	fork.spent, fork.lastUUID = maps.Clone(l.spent), l.lastUUID
	parent, err := os.Open(l.out.path)
	if err != nil {
		l.fail(err)
		return fork
	}
	defer parent.Close()

	records := bufio.NewScanner(parent)
	records.Buffer(nil, 1<<20) // more than a line with the largest image
	for records.Scan() {
		record, inConversation := strings.CutSuffix(records.Text(), `,"sessionId":"`+l.sessionID+`"}`)
		if !inConversation || !strings.HasPrefix(record, `{"parentUuid"`) {
			continue
		}
		if strings.Contains(record, `"type":"assistant"`) {
			record += `,"requestSessionId":"` + l.sessionID + `"`
		}
		fork.out.printf(`%s,"sessionId":"%s"}`+"\n", record, fork.sessionID)
	}
	l.fail(records.Err())
	return fork
}

// record writes a conversation record around the given JSON members.
func (l *claudeLog) record(kind, members string, args ...any) {
	parent := "null"
	if l.lastUUID != "" {
		parent = quote(l.lastUUID)
	}
	l.lastUUID = l.uuid()
	l.out.printf(`{"parentUuid":%s,"isSidechain":%t,"type":"%s",`, parent, l.agentID != "", kind)
	if l.agentID != "" {
		l.out.printf(`"agentId":"%s",`, l.agentID)
	}
	l.out.printf(members, args...)
	l.out.printf(`,"uuid":"%s","timestamp":"%s","userType":"external","entrypoint":"cli","cwd":"%s","version":"2.1.358","gitBranch":"%s","sessionId":"%s"}`+"\n",
		l.lastUUID, l.timestamp(), l.root, l.branch, l.sessionID)
}

func (l *claudeLog) prompt(text, image string) {
	content := quote(text)
	if image != "" {
		content = fmt.Sprintf(`[{"type":"text","text":%s},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"%s"}}]`, content, image)
	}
	l.record("user", `"message":{"role":"user","content":%s},"permissionMode":"acceptEdits"`, content)
	if l.chance(0.03) {
		l.wait(time.Second)
		l.record("system", `"subtype":"api_error","level":"error","error":{"status":529,"formatted":"529 Overloaded"},"retryInMs":600,"retryAttempt":1,"maxRetries":10`)
	}
}

func (l *claudeLog) response(r response) {
	var blocks []string
	if r.reasoning > 0 {
		blocks = append(blocks, fmt.Sprintf(`{"type":"thinking","thinking":"","signature":"%s"}`, l.blob(200+2*int(r.reasoning))))
	}
	if r.text != "" {
		blocks = append(blocks, fmt.Sprintf(`{"type":"text","text":%s}`, quote(r.text)))
	}
	stop := "end_turn"
	for _, c := range r.calls {
		name, input := l.toolInput(c)
		blocks, stop = append(blocks, fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":"%s","input":%s}`, c.id, name, input)), "tool_use"
	}
	messageID, requestID, usage := l.id("msg_"), l.id("req_"), claudeUsage(r.usage, r.reasoning)
	for i, block := range blocks {
		l.record("assistant", `"message":{"model":"%s","id":"%s","type":"message","role":"assistant","content":[%s],"stop_reason":"%s","stop_sequence":null,"usage":%s},"apiBlockIndex":%d,"requestId":"%s"`,
			l.model.name, messageID, block, stop, usage, i, requestID)
	}
	l.spend(l.model, r.usage)
}

func claudeUsage(t Tokens, reasoning int64) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,"output_tokens_details":{"thinking_tokens":%d},`+
		`"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":%d,"ephemeral_5m_input_tokens":%d},"iterations":[],"speed":"standard"}`,
		t.Input, t.cacheWrite(), t.CacheRead, t.Output, reasoning, t.CacheWrite1h, t.CacheWrite5m)
}

func (l *claudeLog) compaction(usage Tokens, trigger, summary string) {
	if l.calls == nil {
		l.calls = l.create(filepath.Join(l.folder(), "subagents", "model-calls", "calls.jsonl.record"))
	}
	calls := claudeLog{claudeSession: l.claudeSession, out: l.calls, agentID: "model-calls"}
	calls.record("attachment", `"attachment":{"type":"model_call","source":"compact","sent":{"model":"%s"}}`, l.model.name)
	calls.record("attachment", `"attachment":{"type":"model_call","source":"compact","came":{"requestId":"%s","usage":%s}}`, l.id("req_"), claudeUsage(usage, 0))
	l.spend(l.model, usage)

	l.record("system", `"subtype":"compact_boundary","content":"Conversation compacted","compactMetadata":{"trigger":"%s","preTokens":%d}`, trigger, usage.prompt())
	l.record("user", `"message":{"role":"user","content":%s},"isCompactSummary":true`, quote(summary))
}

// addTitle names the session, by a call that is billed but leaves no usage record.
func (l *claudeLog) addTitle(title string) {
	usage := Tokens{Input: int64(l.between(300, 600)), Output: tokensIn(title)}
	l.bill(haiku, usage)
	l.spend(haiku, usage)
	l.out.printf(`{"type":"ai-title","aiTitle":%s,"sessionId":"%s"}`+"\n", quote(title), l.sessionID)
}

func (l *claudeLog) close() {
	if l.agentID == "" {
		l.costState()
	}
	if l.calls != nil {
		l.calls.close()
	}
	l.out.close()
}

func (l *claudeLog) costState() {
	var total float64
	var usages []string
	for _, m := range slices.SortedFunc(maps.Keys(l.spent), func(a, b model) int { return cmp.Compare(a.name, b.name) }) {
		t := l.spent[m]
		total += m.usd(t)
		usages = append(usages, fmt.Sprintf(`"%s":{"inputTokens":%d,"outputTokens":%d,"cacheReadInputTokens":%d,"cacheCreationInputTokens":%d,`+
			`"cacheCreationEphemeral5mInputTokens":%d,"cacheCreationEphemeral1hInputTokens":%d,"webSearchRequests":0,"costUSD":%.8f}`,
			m.name, t.Input, t.Output, t.CacheRead, t.cacheWrite(), t.CacheWrite5m, t.CacheWrite1h, m.usd(t)))
	}
	l.out.printf(`{"type":"cost-state","sessionId":"%s","totalCostUSD":%.8f,"totalDuration":%d,"startTime":%d,"modelUsage":{%s}}`+"\n",
		l.sessionID, total, l.now.UnixMilli()-l.started.UnixMilli(), l.started.UnixMilli(), strings.Join(usages, ","))
}
