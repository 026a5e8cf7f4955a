package doctor

import (
	"cmp"
	"fmt"
	"strings"

	"observer/internal/number"
	"observer/reports/render"
	"observer/reports/table"
)

func (c *Checkup) prices() []Finding {
	var findings []Finding
	for _, row := range c.stored.usage.Rows {
		if len(row.UnpricedModels) > 0 {
			findings = append(findings, Finding{Severity: Warning, Tool: row.Key,
				Message: fmt.Sprintf("Costs leave out %s of unpriced models: %s.", number.Counted(row.UnpricedTokens, "token"), strings.Join(row.UnpricedModels, ", ")),
				Fix:     "Give each a price or an alias in " + c.ConfigPath + "; see `observer prices --help`."})
		}
	}
	return orHealthy(findings, "every model has a price")
}

func (c *Checkup) counts() []Finding {
	var findings []Finding
	for _, row := range c.stored.usage.Rows {
		fix := billGaps[row.Key].fix()
		if row.UnrecordedTurns > 0 {
			findings = append(findings, Finding{Severity: Notice, Tool: row.Key, Fix: fix,
				Message: fmt.Sprintf("The logs have no token counts for %d of %s.", row.UnrecordedTurns, number.Counted(row.Turns, "turn"))})
		}
		if len(row.Caveats) > 0 {
			findings = append(findings, Finding{Severity: Notice, Tool: row.Key, Fix: fix,
				Message: fmt.Sprintf("Of the cost, %s is estimated: %s.", render.Cell(table.USD, row.EstimatedCostUSD), strings.Join(row.Caveats, "; "))})
		}
	}
	return orHealthy(findings, "every turn has measured counts")
}

func (c *Checkup) bill() []Finding {
	var findings []Finding
	for _, row := range c.stored.usage.Rows {
		if gap, ok := billGaps[row.Key]; ok {
			findings = append(findings, Finding{Severity: Notice, Tool: row.Key, Message: gap.reason, Fix: gap.fix()})
		}
	}
	if len(findings) == 0 {
		return nil
	}
	return append(findings, Finding{Severity: Notice,
		Message: fmt.Sprintf("Costs are at API prices, without plans, discounts or tax, for the logs read here since %s.", c.stored.usage.Period.HistoryFrom),
		Fix:     "Set your own prices, and add other machines' logs under [observer.roots], in " + c.ConfigPath + "."})
}

// A billGap is why a tool's logs may not add up to its vendor's bill.
type billGap struct{ reason, remedy string }

func (g billGap) fix() string {
	return cmp.Or(g.remedy, "Only the provider's usage page has the rest.")
}

var billGaps = map[string]billGap{
	"claude-code": {
		"Titles, web searches and, before 2.1, compactions are billed but not logged; they count only where a session has a running total. Logs are deleted after 30 days.",
		"Use Claude Code 2.1 or later, and run `observer scan` at least monthly.",
	},
	"codex": {reason: "Titles, and in some versions remote compactions, are billed but not logged."},
	"cursor": {
		"Cursor keeps no billable token counts on this machine.",
		"Export usage as CSV from Cursor's site, and run `observer import FILE.csv`.",
	},
	"cline":     {reason: "Compactions are not logged, and the CLI leaves reasoning tokens out of its counts."},
	"roo-code":  {reason: "Usage is kept only in a task's own file, so a task deleted before a scan is missing."},
	"kilo-code": {reason: "Usage is kept only in a task's own file, so a task deleted before a scan is missing."},
	"copilot": {
		"GitHub bills by its own plans, not at API prices, and Chat's sessions log only the input of a request's last call.",
		"Turn on Copilot Chat's debug log, which has every call. GitHub's billing page has the charge.",
	},
	"opencode":   {reason: "Titles are billed but not logged, and 1-hour cache writes are priced as 5-minute ones."},
	"openclaw":   {reason: "Activity recaps are billed but not logged."},
	"pi":         {reason: "Compactions are billed but not logged, and 1-hour cache writes are priced as 5-minute ones."},
	"gemini-cli": {reason: "Compression and session summaries are billed but not logged."},
}
