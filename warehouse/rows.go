package warehouse

import (
	"cmp"
	"database/sql/driver"
	"strings"

	"github.com/zeebo/xxh3"

	"observer/ingest/event"
)

// This file maps events to rows. Values are in the order of the tables' columns.

func (l *load) add(b *event.Batch) {
	for _, folder := range b.Folders {
		l.folders[folder.Path] = folder
	}
	if b.Cursor == nil {
		return
	}
	l.cursors[b.Cursor.Source] = b.Cursor
	for i := range b.Turns {
		l.turn(b.Cursor, &b.Turns[i])
	}
	for i := range b.Bills {
		l.bill(b.Cursor, &b.Bills[i])
	}
	for i := range b.Actions {
		l.action(b.Cursor, &b.Actions[i])
	}
	for _, m := range b.Messages {
		l.event("message_rows", b.Cursor, m.Origin, xxh3.HashStringSeed(m.ID, m.Text.Hash), 0,
			nonZero(hash(m.TurnID)), text(m.Role), m.Text.Hash, m.Text.Bytes)
	}
	for _, m := range b.Markers {
		l.marker(b.Cursor, m)
	}
	for _, s := range b.Sessions {
		l.event("session_rows", b.Cursor, s.Origin, hash(s.Session, s.Title, s.Version, s.ForkedFrom), 0,
			text(s.Title), text(s.Version), text(s.ForkedFrom))
	}
	for _, a := range b.Agents {
		l.event("agent_rows", b.Cursor, a.Origin, hash(a.AgentID, a.ParentID, a.CallID, a.Type, a.Description), 0,
			text(a.AgentID), text(a.ParentID), text(a.CallID), text(a.Type), text(a.Description))
	}
	for _, skip := range b.Skips {
		l.append("skips", uint64(b.Cursor.Source), b.Cursor.Pass, nonZero(skip.Line), skip.Hash, text(skip.Reason))
	}
	for _, t := range b.Texts {
		l.append("texts", t.Hash, l.number, t.Text)
	}
}

func (l *load) turn(cursor *event.Cursor, t *event.Turn) {
	l.event("turn_rows", cursor, t.Origin, hash(t.ID), t.Total()+t.WebSearches,
		text(t.ResponseID), text(cmp.Or(t.Model, "unknown")), text(t.BilledAs), text(t.Tier), text(t.Region), text(t.Purpose),
		t.Input, t.CacheRead, t.CacheWrite5m, t.CacheWrite1h, t.Output, t.Reasoning, t.WebSearches, t.Refused)
}

func (l *load) bill(cursor *event.Cursor, b *event.Bill) {
	l.event("bill_rows", cursor, b.Origin, hash(b.ReadingID, b.Model), b.Total(),
		hash(b.ReadingID), b.TakenAt, text(b.Fork.Parent), moment(b.Fork.CopiedTo), moment(b.Fork.OwnWorkAt), text(cmp.Or(b.Model, "unknown")),
		b.Input, b.CacheRead, b.CacheWrite5m, b.CacheWrite1h, b.Output, b.Reasoning, b.WebSearches)
}

func (l *load) action(cursor *event.Cursor, a *event.Action) {
	var quality int64
	var moreTargets, exitCode, duration, position, resultHash, resultBytes driver.Value
	if a.TurnID != "" {
		quality++
	}
	if a.Status != "" {
		quality += 2
		duration, position, resultHash, resultBytes = a.Duration.Milliseconds(), a.ResultPosition, a.Output.Hash, a.Output.Bytes
	}
	if a.ExitCode != nil {
		exitCode = *a.ExitCode
	}
	if len(a.MoreTargets) > 0 {
		moreTargets = a.MoreTargets
	}
	l.event("action_rows", cursor, a.Origin, hash(a.ID), quality,
		text(a.CallID), nonZero(hash(a.TurnID)), text(a.Name), text(a.Kind), text(a.Target), moreTargets, text(a.Detail),
		nonZero(a.FirstLine), nonZero(a.LastLine), nonZero(a.InputHash),
		text(a.Status), exitCode, duration, position, resultHash, resultBytes)
}

func (l *load) marker(cursor *event.Cursor, m event.Marker) {
	var used driver.Value
	if m.Kind == event.RateLimit {
		used = m.UsedPercent
	}
	l.event("marker_rows", cursor, m.Origin, hash(m.ID, string(m.Kind)), 0,
		text(m.Kind), text(m.Label), text(m.Detail), nonZero(m.Tokens), used, nonZero(m.WindowMinutes), moment(m.ResetsAt))
}

// event appends a row: the columns that all events have, and then its own.
func (l *load) event(table string, cursor *event.Cursor, origin event.Origin, key uint64, quality int64, own ...driver.Value) {
	var distance int32
	if origin.Agent != "" {
		distance++
	}
	if origin.Replay {
		distance += 2
	}
	row := append(make([]driver.Value, 0, 32),
		key, l.number, uint64(cursor.Source), cursor.Pass, true, quality, distance, l.scopeID(origin.Scope), origin.At, origin.Position)
	l.append(table, append(row, own...)...)
}

func (l *load) scopeID(scope event.Scope) uint64 {
	if scope != l.lastScope || l.lastScopeID == 0 {
		l.lastScope, l.lastScopeID = scope, hash(scope.Tool, scope.Session, scope.Agent, scope.Folder, scope.Branch)
		l.scopes[scope] = l.lastScopeID
	}
	return l.lastScopeID
}

// addSummaries appends the rows that are written once per load.
func (l *load) addSummaries() {
	for scope, id := range l.scopes {
		l.hasAgents = l.hasAgents || scope.Agent != ""
		l.append("scopes", id, l.number, text(scope.Tool), text(scope.Session), text(scope.Agent), nonZero(hash(scope.Folder)), text(scope.Branch))
	}
	for _, f := range l.folders {
		l.append("folders", hash(f.Path), l.number, text(f.Path), text(f.Project), f.InRepo, text(f.Remote))
	}
	for _, c := range l.cursors {
		l.append("sources", uint64(c.Source), l.number, text(c.Path), c.Tool, c.Stamp.Size, c.Stamp.Modified, c.Stamp.Version,
			c.Pass, c.Offset, c.Lines, c.Fingerprint, c.State)
	}
}

// hash returns the key for an identity, or 0 for an empty one. Keys are stored,
// so this must never change. Among 20 million, the chance of any clash is 1 in 100,000.
func hash(parts ...string) uint64 {
	if identity := strings.Join(parts, "\x00"); identity != "" {
		return xxh3.HashString(identity)
	}
	return 0
}
