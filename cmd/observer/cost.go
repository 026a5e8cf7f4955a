package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"observer/queries"
	"observer/reports"
)

const noCallsNote = "No calls went through the proxy in this selection. `observer proxy start` says how to send them there."

type costOptions struct {
	reportOptions
	format  format
	groupBy string
	source  string
}

func newCostCommand(a *app) *cobra.Command {
	var opts costOptions
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Show tokens and cost, by model, day, project and more",
		Long: `Cost adds up tokens and prices them, call by call, at the rates of their day.
It groups by one or more of:

  ` + strings.Join(reports.Dimensions, ", ") + `

Weeks start on Monday. Agent is the main thread, each type of subagent, and the
side calls that Claude Code bills without logging them one by one.

A call that both the proxy and a log saw counts once, with the proxy's counts.
--source proxy and --source jsonl show what each saw alone.`,
		Example: `  observer cost --days 7
  observer cost --group-by day,model
  observer cost --project . --group-by branch
  observer cost --since 2026-12-01 --until 2026-12-31 --format csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runCost(cmd.Context(), a, &opts) },
	}
	opts.register(cmd, defaultDays)
	opts.format.register(cmd, reportFormats...)
	cmd.Flags().StringVar(&opts.groupBy, "group-by", "model", "a `LIST` of what to group by")
	completeWith(cmd, "group-by", reports.Dimensions)
	cmd.Flags().StringVar(&opts.source, "source", "auto", "take usage from `SOURCE`: "+strings.Join(queries.Sources, ", "))
	completeWith(cmd, "source", queries.Sources)
	return cmd
}

func runCost(ctx context.Context, a *app, opts *costOptions) error {
	by, err := reports.ParseDimensions(opts.groupBy)
	if err != nil {
		return usageErrorf("--group-by: %w", err)
	}
	if !slices.Contains(queries.Sources, opts.source) {
		return usageErrorf("--source: there is no source %q; choose from %s", opts.source, strings.Join(queries.Sources, ", "))
	}
	source, selection, err := a.begin(ctx, &opts.reportOptions)
	if err != nil {
		return err
	}
	selection.Source = opts.source
	cost, err := source.Cost(ctx, selection, by)
	if err != nil {
		return err
	}
	if len(cost.Rows) == 0 {
		if opts.source == "proxy" {
			a.notef(noCallsNote)
		} else {
			a.explainEmpty(cost.Period)
		}
		if opts.format.name == "table" {
			return nil
		}
	}
	return a.show(opts.format, cost)
}
