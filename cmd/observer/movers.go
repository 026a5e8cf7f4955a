package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"observer/reports"
)

type moversOptions struct {
	rankingOptions
	by string
}

func newMoversCommand(a *app) *cobra.Command {
	var opts moversOptions
	cmd := &cobra.Command{
		Use:   "movers",
		Short: "Show what rose and fell since the period before, and why",
		Long: `Movers compares a period with an equal one just before it, and lists the largest
rises, falls and new entrants. Each change is split into what came from the
number of turns, the size of prompts, and the cost of a token.`,
		Example: `  observer movers --days 7
  observer movers --by project`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runMovers(cmd.Context(), a, &opts) },
	}
	opts.register(cmd, 5, "list the largest `N` of each kind")
	cmd.Flags().StringVar(&opts.by, "by", "model", "compare by `NAME`: "+strings.Join(reports.MoverDimensions, ", "))
	completeWith(cmd, "by", reports.MoverDimensions)
	return cmd
}

func runMovers(ctx context.Context, a *app, opts *moversOptions) error {
	by := strings.ToLower(opts.by)
	if !slices.Contains(reports.MoverDimensions, by) {
		return usageErrorf("--by: cannot compare by %q; choose from %s", opts.by, strings.Join(reports.MoverDimensions, ", "))
	}
	source, selection, err := a.begin(ctx, &opts.reportOptions)
	if err != nil {
		return err
	}
	movers, err := source.Movers(ctx, selection, a.now(), by, opts.limit)
	if err != nil || movers.IsEmpty() && a.skipsEmpty(opts.format, movers.Period) {
		return err
	}
	return a.show(opts.format, movers)
}
