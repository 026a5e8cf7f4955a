package main

import (
	"slices"
	"strings"

	"observer/ingest"
	"observer/ingest/spool"
	"observer/internal/number"
	"observer/reports"
)

// explainEmpty says why a report has no rows, and what to try.
func (a *app) explainEmpty(period reports.Period) {
	if period.HistoryFrom != "" {
		a.notef("Nothing matches, %s.", period)
		a.notef("The store has usage from %s to %s. Try --since %s, or fewer filters.", period.HistoryFrom, period.HistoryTo, period.HistoryFrom)
		return
	}
	roots := a.scanner().Roots()
	if slices.ContainsFunc(roots, func(root ingest.Root) bool { return root.Files > 0 }) {
		a.notef("No usage is stored, though there are logs. Run `observer scan`, then `observer status`.")
		a.listRoots(roots)
		return
	}
	a.explainNoLogs(roots)
}

func (a *app) explainNoLogs(roots []ingest.Root) {
	a.notef("No logs found.")
	a.listRoots(roots)
	if skipped := a.config.Observer.SkipTools; len(skipped) > 0 {
		a.notef("Left out by observer.skip_tools: %s.", strings.Join(skipped, ", "))
	}
	a.notef("Logs elsewhere? Add their folder under [observer.roots] in %s.", a.config.Path)
	a.notef("To see observer on sample data, run `observer demo`.")
}

// listRoots names each tool's folders that have logs, or else its usual one.
func (a *app) listRoots(roots []ingest.Root) {
	a.notef("Looked in:")
	for i, root := range roots {
		usual := (i == 0 || roots[i-1].Tool != root.Tool) && root.Path != spool.In(a.env.Home).Dir(root.Tool)
		if usual || root.Files > 0 || slices.Contains(a.config.Observer.Roots[root.Tool], root.Path) {
			a.notef("  %-12s %s (%s)", root.Tool, root.Path, number.Counted(root.Files, "file"))
		}
	}
}

// showEmpty ends a report that has no rows, and says why.
func (a *app) showEmpty(format string, report reports.Report, period reports.Period) error {
	a.explainEmpty(period)
	return a.showNothing(format, report)
}

// showNothing spares people an empty table. Programs still get their document.
func (a *app) showNothing(format string, report reports.Report) error {
	if format == "table" {
		return nil
	}
	return a.show(format, report)
}
