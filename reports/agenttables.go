package reports

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"observer/internal/number"
	"observer/reports/render"
	"observer/reports/table"
)

// Tables implements [Report].
func (r *AgentReport) Tables() []table.Table {
	a := r.Agent
	var brief string
	if r.Brief != nil {
		brief = r.Brief.Text
	}
	tokens := func(count int64) string { return render.Cell(table.Tokens, count) }
	usage := fmt.Sprintf("%s in, %s cache read, %s cache write, %s out",
		tokens(a.InputTokens), tokens(a.CacheReadTokens), tokens(a.CacheWrite5mTokens+a.CacheWrite1hTokens), tokens(a.OutputTokens))
	if a.Turns == a.UnrecordedTurns {
		usage = "not recorded"
	}
	return []table.Table{factTable("agent", "Agent", a.label(), [][]any{
		{"Id", a.AgentID}, {"Session", r.Session.ID}, {"As of", momentText(r.At)}, {"State", a.State}, {"Models", strings.Join(a.Models, ", ")},
		{"Work", fmt.Sprintf("%s, %s (%d failed)", number.Counted(a.Turns, "turn"), number.Counted(a.ToolCalls, "tool call"), a.FailedToolCalls)},
		{"Tokens", usage}, {"Cost", a.CostText() + " (" + a.CostBasis + ")"},
		{"Brief", brief}, {"Prompt", r.Prompt.start()}, {"Result", r.Result.start()},
	}), r.listTable()}
}

const maxCellLength = 400

func (t *FullText) start() string {
	if t == nil {
		return ""
	}
	return oneLine(t.Text, maxCellLength)
}

func (r *AgentReport) listTable() table.Table {
	clock, id := table.Column{Name: "occurred_at", Title: "Time"}, table.Column{Name: "event_id", Title: "Event"}
	switch r.options.View {
	case "thread":
		return table.Table{
			Name: "thread", Columns: []table.Column{clock, id, {Name: "text", Title: "Message"}},
			Rows: table.Rows(r.Thread, func(m AgentMessage) []any {
				step := SessionStep{Kind: m.Role, Text: oneLine(m.Text, maxCellLength)}
				return []any{m.OccurredAt.Format(time.TimeOnly), fmt.Sprint(m.ID), step.summary("")}
			}),
		}
	case "trace":
		return table.Table{
			Name: "trace", Columns: []table.Column{clock, id, {Name: "call", Title: "Call"}, {Name: "duration", Title: "Took"}},
			Rows: table.Rows(r.Trace, func(c WorkCall) []any {
				call := callSummary([]SessionCall{{Name: c.Name, Target: c.Target, Status: c.Status}}, r.Session.Project)
				return []any{c.OccurredAt.Format(time.TimeOnly), fmt.Sprint(c.ID), call, timeOrUnknown(c.DurationMS)}
			}),
		}
	default:
		t := r.Records()
		for i, column := range t.Columns {
			t.Columns[i].Title = titleOf(column.Name)
		}
		return t
	}
}

// Notes implements [Report].
func (r *AgentReport) Notes() []string {
	var notes []string
	if listed, all := len(r.Trace)+len(r.Thread)+len(r.Files), r.Counts[r.options.View]; int64(listed) < all {
		notes = append(notes, fmt.Sprintf("Lists %d of %d; see --offset and --limit.", listed, all))
	}
	notes = append(notes, "`observer event EVENT` shows a call or message in full.", listPriceNote)
	return append(notes, r.Agent.notes()...)
}

// Records implements [Report]: the chosen list.
func (r *AgentReport) Records() table.Table {
	switch r.options.View {
	case "files":
		return table.Records("files", r.Files)
	case "thread":
		return table.Records("thread", r.Thread)
	case "trace":
		return table.Records("trace", r.Trace)
	default:
		text, _ := r.ChosenText()
		return table.Records(r.options.View, []FullText{text})
	}
}

// ChosenText returns the prompt or the result, if that is the view.
func (r *AgentReport) ChosenText() (text FullText, isChosen bool) {
	chosen, isChosen := map[string]*FullText{"prompt": r.Prompt, "result": r.Result}[r.options.View]
	return *cmp.Or(chosen, &FullText{}), isChosen
}
