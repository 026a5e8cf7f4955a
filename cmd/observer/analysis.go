package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"observer/reports"
	"observer/reports/render"
)

// rankingOptions are the flags of a report that lists the first few of something.
type rankingOptions struct {
	reportOptions
	format format
	limit  int
}

func (o *rankingOptions) register(cmd *cobra.Command, limit int, usage string) {
	o.reportOptions.register(cmd, defaultDays)
	o.format.register(cmd, reportFormats...)
	cmd.Flags().IntVar(&o.limit, "limit", limit, usage)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if o.limit < 1 {
			return usageErrorf("--limit must be at least 1")
		}
		return nil
	}
}

func newAnalysisCommand(a *app) *cobra.Command {
	var opts rankingOptions
	cmd := &cobra.Command{
		Use:   "analysis",
		Short: "Show the headline figures, the daily trend and the dearest sessions",
		Long: `Analysis compares spend with the period before, projects the month against its
budget, and gives the effective rate, cache efficacy, long-context surcharge and
waste. A session's badges say what sets it apart from the other dear ones.

To compare a subscription with its API-equivalent value, put its monthly fee in
~/.observer/config.toml:

  [intelligence.plans_usd]
  claude-code = 200`,
		Example: `  observer analysis
  observer analysis --days 7 --project .`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			analysis, err := a.analyse(cmd.Context(), &opts)
			if analysis == nil {
				return err
			}
			return a.showCharted(opts.format, analysis, 6)
		},
	}
	opts.register(cmd, 10, "list the dearest `N` sessions")
	return cmd
}

// analyse returns the analysis, or nil if there is nothing to show.
func (a *app) analyse(ctx context.Context, opts *rankingOptions) (*reports.Analysis, error) {
	source, selection, err := a.begin(ctx, &opts.reportOptions)
	if err != nil {
		return nil, err
	}
	analysis, err := source.Analysis(ctx, selection, reports.AnalysisOptions{
		Now: a.now(), Sessions: opts.limit,
		BudgetUSD: a.config.Intelligence.MonthlyBudgetUSD, PlanUSD: a.config.Intelligence.PlansUSD,
	})
	if err != nil || analysis.IsEmpty() && a.skipsEmpty(opts.format, analysis.Period) {
		return nil, err
	}
	return analysis, nil
}

// showCharted is show, with the trend drawn height lines tall in place of its table.
func (a *app) showCharted(f format, report reports.Report, height int) (err error) {
	if f.name != "table" {
		return a.show(f, report)
	}
	for _, t := range report.Tables() {
		if t.Name == reports.TrendTable {
			err = render.Chart(a.stdout, t, height, a.style())
		} else {
			err = a.writeTable(a.stdout, f.name, t)
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(a.stdout)
	}
	return render.TerminalNotes(a.stdout, report.Notes(), a.style())
}

// skipsEmpty explains an empty result, and reports whether that is all there is to
// say. Programs still get their empty document.
func (a *app) skipsEmpty(f format, period reports.Period) bool {
	a.explainEmpty(period)
	return f.name == "table"
}
