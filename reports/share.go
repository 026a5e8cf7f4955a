package reports

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"observer/internal/scrub"
	"observer/reports/render"
	"observer/reports/table"
)

var (
	//go:embed share/session.tmpl
	sessionTemplate string

	//go:embed share/session.css
	sessionStyle string
)

// PageOptions say how a session's page is written.
type PageOptions struct {
	Palette string // the style sheet that defines the colours and fonts
	Home    string // is written as ~
}

// A sessionPage is what share/session.tmpl draws.
type sessionPage struct {
	*SessionDetail
	Style    template.CSS
	Title    string
	Threads  []*pageThread // as Agents
	Spawned  map[string]*pageThread
	Models   []pageModel
	Timeline pageTimeline
	Notes    []string

	ToolCalls, FailedToolCalls int64
}

// A pageThread is an agent with its steps.
type pageThread struct {
	SessionAgent
	Number int // 0 for the main thread
	Name   string
	Steps  []SessionStep
}

type pageModel struct {
	Name string
	Usage
}

// WritePage writes the session as one HTML page, which has no script and loads
// nothing. All text from the logs is scrubbed, names and paths included.
func (d *SessionDetail) WritePage(w io.Writer, opts PageOptions) error {
	p := sessionPage{
		SessionDetail: d,
		Style:         template.CSS(opts.Palette + sessionStyle),
		Title:         d.Session.label(),
		Spawned:       make(map[string]*pageThread),
		Models:        usageByModel(d.Rows),
		Timeline:      newPageTimeline(d),
		Notes:         append([]string{listPriceNote}, d.Total.notes()...),
	}
	byID := make(map[string]*pageThread)
	for i, agent := range d.Agents {
		thread := &pageThread{SessionAgent: agent, Number: i, Name: cmp.Or(agent.Description, agent.Type, agent.AgentID, "Main thread")}
		p.Threads, byID[agent.AgentID] = append(p.Threads, thread), thread
		if agent.SpawnCallID != "" {
			p.Spawned[agent.SpawnCallID] = thread
		}
		p.ToolCalls, p.FailedToolCalls = p.ToolCalls+agent.ToolCalls, p.FailedToolCalls+agent.FailedToolCalls
	}
	for _, step := range d.Rows {
		if thread := byID[step.AgentID]; thread != nil && (step.Text != "" || len(step.ToolCalls) > 0 || step.Kind == StepCompaction) {
			thread.Steps = append(thread.Steps, step)
		}
	}
	page, err := template.New("").Funcs(d.pageFuncs(opts.Home)).Parse(sessionTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

func (d *SessionDetail) pageFuncs(home string) template.FuncMap {
	// Claude Code also writes it with dashes, in the names of its folders.
	spellings := regexp.QuoteMeta(home) + `([^\w.-]|\.?$|\.\s)|` + regexp.QuoteMeta(strings.ReplaceAll(home, "/", "-")) + `(-)`
	inText := regexp.MustCompile(`(^|[^\w.-])(?:` + spellings + `)`)
	clean := func(text string) string { return scrub.String(inText.ReplaceAllString(text, "$1~$2$3")) }
	return template.FuncMap{
		"clean":  clean,
		"join":   func(names []string) string { return clean(strings.Join(names, ", ")) },
		"target": func(call SessionCall) string { return clean(call.targetIn(d.Session.Project)) },
		"count":  func(n int64) string { return render.Cell(table.Count, n) },
		"tokens": func(n int64) string { return render.Cell(table.Tokens, n) },
		"sum":    func(a, b int64) int64 { return a + b },
		"length": lengthOfTime,
		"cost":   Usage.costText,
		"share":  func(u Usage) float64 { return percentOf(u.pricedUSD(), d.Total.pricedUSD()) },
		"clock":  func(t time.Time) string { return t.Format(time.TimeOnly) },
		"moment": func(t time.Time) string { return t.Format("2 Jan 2006, 15:04 MST") },
	}
}

// usageByModel sums the steps that were billed, the dearest model first.
func usageByModel(steps []SessionStep) []pageModel {
	sums := make(map[string]pageModel)
	for _, step := range steps {
		if step.Usage != nil {
			sum := sums[step.Model]
			sum.Name = step.Model
			sum.add(*step.Usage)
			sums[step.Model] = sum
		}
	}
	return slices.SortedFunc(maps.Values(sums), func(a, b pageModel) int {
		return cmp.Or(cmp.Compare(b.pricedUSD(), a.pricedUSD()), strings.Compare(a.Name, b.Name))
	})
}
