package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"observer/reports"
)

type actionsOptions struct {
	reportOptions
	reports.ActionsOptions
	format format
	within time.Duration
}

func newActionsCommand(a *app) *cobra.Command {
	var opts actionsOptions
	cmd := &cobra.Command{
		Use:   "actions",
		Short: "List tool calls, latest first",
		Long: `Actions lists what the agents read, changed and ran, in the same terms for every
tool, a page at a time. A session or a single call is found whatever its age,
unless a period is given.`,
		Example: `  observer actions --status failed --days 1
  observer actions --kind edit,write --project .
  observer actions --text 'connection refused' --limit 1 --excerpts`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runActions(cmd.Context(), a, &opts) },
	}
	opts.register(cmd, defaultDays)
	opts.format.register(cmd, reportFormats...)
	flags := cmd.Flags()
	flags.StringSliceVar(&opts.Kinds, "kind", nil, "only this `LIST` of kinds: "+strings.Join(reports.ActionKinds, ", "))
	flags.StringVar(&opts.Status, "status", "", "only calls with this `STATUS`: "+strings.Join(reports.ActionStatuses, ", "))
	flags.StringVar(&opts.Session, "session", "", "only the session with this `ID`, or a unique start of one")
	flags.StringVar(&opts.Target, "target", "", "only calls on this `PATH`, or its last elements, or this whole command")
	flags.StringVar(&opts.Text, "text", "", "only calls with this `TEXT` in their name, target or output")
	flags.StringVar(&opts.Finding, "finding", "", "only calls that discover counts as this `KIND`: "+strings.Join(reports.FindingKinds, ", "))
	flags.DurationVar(&opts.within, "within", 0, "only calls of the period that are at most this `DURATION` old, such as 24h")
	flags.Int64Var(&opts.ID, "id", 0, "only the call whose action_id is `N`")
	flags.StringVar(&opts.Call, "call", "", "only the call that its tool gave this `ID`")
	flags.BoolVar(&opts.Excerpts, "excerpts", false, "add the stored start and end of each output")
	flags.IntVar(&opts.Limit, "limit", 50, "list `N` calls")
	flags.IntVar(&opts.Offset, "offset", 0, "skip the latest `N`")
	completeWith(cmd, "kind", reports.ActionKinds)
	completeWith(cmd, "finding", reports.FindingKinds)
	completeWith(cmd, "status", reports.ActionStatuses)
	return cmd
}

func runActions(ctx context.Context, a *app, opts *actionsOptions) error {
	if err := opts.Validate(); err != nil {
		return usageError{err}
	}
	if opts.within < 0 {
		return usageErrorf("--within must not be negative")
	} else if opts.within > 0 {
		opts.After = a.now().Add(-opts.within)
	}
	if (opts.Session != "" || opts.ID != 0 || opts.Call != "") && !opts.cmd.Flags().Changed("days") {
		opts.days = allHistory
	}
	source, selection, err := a.begin(ctx, &opts.reportOptions)
	if err == nil && opts.Session != "" {
		opts.Session, err = source.ResolveSession(ctx, opts.Session)
	}
	if err != nil {
		return err
	}
	actions, err := source.Actions(ctx, selection, opts.ActionsOptions)
	if err != nil || actions.Total.ToolCalls == 0 && a.skipsEmpty(opts.format, actions.Period) {
		return err
	}
	return a.show(opts.format, actions)
}
