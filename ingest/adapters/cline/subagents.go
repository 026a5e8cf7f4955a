package cline

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"observer/ingest"
	"observer/ingest/event"
)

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
