package warehouse

import (
	"context"
	"time"
)

// A Summary is what a model wrote of a session, or of one of its subagents.
type Summary struct {
	SessionID, AgentID  string
	Text, Model         string // Text is scrubbed
	Events              int64
	TextFrom, WrittenAt time.Time
}

// SaveSummary stores a summary in place of any earlier one.
func (s *Store) SaveSummary(ctx context.Context, summary Summary) error {
	const merge = `
		merge into summaries as old
		using (select ? as session_id, nullif(?, '') as agent_id, ? as text, ? as model, ? as events, ?::timestamp as text_from, ?::timestamp as written_at) as new
		on old.session_id = new.session_id and old.agent_id is not distinct from new.agent_id
		when matched then update
		when not matched then insert`
	return s.write(ctx, func(h *hold) error {
		_, err := h.conn.ExecContext(ctx, merge, summary.SessionID, summary.AgentID, summary.Text, summary.Model,
			summary.Events, summary.TextFrom.UTC(), summary.WrittenAt.UTC())
		return err
	})
}
