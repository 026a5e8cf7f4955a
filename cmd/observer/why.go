package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"observer/reports"
)

type whyOptions struct {
	reportOptions
	format format
	why    reports.WhyOptions
	turns  bool
	item   string
}

func newWhyCommand(a *app) *cobra.Command {
	var opts whyOptions
	cmd := &cobra.Command{
		Use:   "why",
		Short: "Put every dollar down to a cause",
		Long: `Why puts the cost of a period or a session down to causes: output, the fixed
prompt, your prompts, each tool's results, cache rebuilds and more. What enters
the context is charged for every later turn that sends it again.

The rows always add up to the total of "observer cost".`,
		Example: `  observer why --days 7
  observer why --session 3f9a
  observer why --by file --project .
  observer why --cause cache_rebuilds`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runWhy(cmd.Context(), a, &opts) },
	}
	opts.register(cmd, defaultDays)
	opts.format.register(cmd, reportFormats...)
	flags := cmd.Flags()
	flags.StringVar(&opts.why.Session, "session", "", "only the session with this `ID`, or a unique start of one")
	flags.StringVar(&opts.why.By, "by", "cause", "`WHAT` to group by: "+strings.Join(reports.WhyGroupings, ", "))
	flags.StringVar(&opts.why.Cause, "cause", "", "list the items of this `CAUSE`")
	flags.IntVar(&opts.why.Limit, "limit", 15, "list the dearest `N` items")
	flags.BoolVar(&opts.turns, "turns", false, "list the dearest turns behind the items")
	flags.StringVar(&opts.item, "item", "", "with --turns, only those behind the item with this `KEY`")
	completeWith(cmd, "by", reports.WhyGroupings)
	completeWith(cmd, "cause", reports.Causes())
	return cmd
}

func runWhy(ctx context.Context, a *app, opts *whyOptions) error {
	if err := opts.why.Validate(); err != nil {
		return usageError{err}
	}
	if opts.why.Limit < 1 {
		return usageErrorf("--limit must be at least 1")
	}
	if opts.turns && opts.why.Cause == "" && opts.why.By == "cause" {
		return usageErrorf("--turns needs --cause or --by")
	}
	if opts.item != "" && !opts.turns {
		return usageErrorf("--item needs --turns")
	}
	hasSession := opts.cmd.Flags().Changed("session")
	if hasSession && !opts.cmd.Flags().Changed("days") {
		opts.days = allHistory
	}
	source, selection, err := a.begin(ctx, &opts.reportOptions)
	if err != nil {
		return err
	}
	if hasSession {
		if opts.why.Session, err = source.ResolveSession(ctx, opts.why.Session); err != nil {
			return err
		}
	}
	if opts.turns {
		turns, err := source.WhyTurns(ctx, selection, opts.why, opts.item)
		if err != nil {
			return err
		}
		return a.show(opts.format, reports.ChargedTurns(turns))
	}
	why, err := source.Why(ctx, selection, opts.why)
	if err != nil {
		return err
	}
	if why.Total.Turns == 0 && len(why.Rows) == 0 {
		a.explainEmpty(why.Period)
		if opts.format.name == "table" {
			return nil
		}
	}
	return a.show(opts.format, why)
}
