package main

import (
	"context"

	"github.com/spf13/cobra"

	"observer/reports"
)

func newSessionsCommand(a *app) *cobra.Command {
	var opts listingOptions
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List sessions, with what each cost",
		Long: `Sessions lists the sessions that were at work in the period, with what each
used in it. The total covers them all, listed or not. A wider terminal shows
more columns.`,
		Example: `  observer sessions --days 1
  observer sessions --sort cost --limit 5
  observer sessions --project . --limit 0 --format csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runSessions(cmd.Context(), a, &opts) },
	}
	opts.registerListing(cmd, defaultDays)
	opts.registerSort(reports.SessionSorts)
	return cmd
}

func runSessions(ctx context.Context, a *app, opts *listingOptions) error {
	source, selection, err := a.beginListing(ctx, opts)
	if err != nil {
		return err
	}
	list, err := source.Sessions(ctx, selection, reports.SessionsOptions{Sort: opts.sort, Limit: opts.limit})
	if err != nil {
		return err
	}
	if list.Sessions == 0 && list.Sessionless == nil {
		a.explainEmpty(list.Period)
		return a.showNothing(opts.format, list)
	}
	return a.show(opts.format, list)
}
