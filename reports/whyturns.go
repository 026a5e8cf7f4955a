package reports

import "observer/reports/table"

// ChargedTurns is the result of [Source.WhyTurns] as a [Report].
type ChargedTurns []ChargedTurn

// Tables implements [Report].
func (turns ChargedTurns) Tables() []table.Table {
	return []table.Table{{
		Name:  "why_turns",
		Title: "Dearest turns",
		Columns: append([]table.Column{
			{Name: "occurred_at", Title: "Time (UTC)"},
			{Name: "session_id", Title: "Session"},
			{Name: "model", Title: "Model", Spare: 3},
		}, chargeColumns...),
		Rows: table.Rows(turns, func(turn ChargedTurn) []any {
			return append([]any{turn.OccurredAt.UTC().Format("2006-01-02 15:04"), turn.Session, turn.Model}, turn.cells()...)
		}),
	}}
}

// Notes implements [Report].
func (ChargedTurns) Notes() []string { return []string{apportionedNote, listPriceNote} }

// Records implements [Report].
func (turns ChargedTurns) Records() table.Table { return records("why_turns", turns) }
