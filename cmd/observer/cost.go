package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"observer/reports"
)

type costOptions struct {
	reportOptions
	format  format
	groupBy string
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
side calls that Claude Code bills without logging them one by one.`,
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
	return cmd
}

func runCost(ctx context.Context, a *app, opts *costOptions) error {
	by, err := reports.ParseDimensions(opts.groupBy)
	if err != nil {
		return usageErrorf("--group-by: %w", err)
	}
	source, selection, err := a.begin(ctx, &opts.reportOptions)
	if err != nil {
		return err
	}
	cost, err := source.Cost(ctx, selection, by)
	if err != nil {
		return err
	}
	if len(cost.Rows) == 0 {
		a.explainEmpty(cost.Period)
		if opts.format.name == "table" {
			return nil
		}
	}
	return a.show(opts.format, cost)
}
