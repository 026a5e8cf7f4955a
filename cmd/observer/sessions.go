package main

import (
	"context"

	"github.com/spf13/cobra"

	"observer/reports"
)

type sessionsOptions struct {
	listingOptions
	offset, weekday, hour int
}

func newSessionsCommand(a *app) *cobra.Command {
	var opts sessionsOptions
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
	cmd.Flags().IntVar(&opts.offset, "offset", 0, "skip the first `N`")
	cmd.Flags().IntVar(&opts.weekday, "weekday", 0, "only turns on day `N` of the week, from 1 for Monday")
	cmd.Flags().IntVar(&opts.hour, "hour", 0, "only turns in hour `N` of the day, from 0")
	return cmd
}

// hoursOfWeek returns the hours that --weekday and --hour select, or nil if neither is given.
func (o *sessionsOptions) hoursOfWeek() (hours []int64, err error) {
	byDay, byHour := o.cmd.Flags().Changed("weekday"), o.cmd.Flags().Changed("hour")
	switch {
	case !byDay && !byHour:
		return nil, nil
	case byDay && (o.weekday < 1 || o.weekday > 7):
		return nil, usageErrorf("--weekday must be from 1, for Monday, to 7")
	case o.hour < 0 || o.hour > 23:
		return nil, usageErrorf("--hour must be from 0 to 23")
	}
	for hour := range 7 * 24 {
		if (!byDay || hour/24+1 == o.weekday) && (!byHour || hour%24 == o.hour) {
			hours = append(hours, int64(hour))
		}
	}
	return hours, nil
}

func runSessions(ctx context.Context, a *app, opts *sessionsOptions) error {
	if opts.offset < 0 {
		return usageErrorf("--offset must not be negative")
	}
	hours, err := opts.hoursOfWeek()
	if err != nil {
		return err
	}
	source, selection, err := a.beginListing(ctx, &opts.listingOptions)
	if err != nil {
		return err
	}
	list, err := source.Sessions(ctx, selection, reports.SessionsOptions{Sort: opts.sort, Limit: opts.limit, Offset: opts.offset, Hours: hours})
	if err != nil {
		return err
	}
	if list.Sessions == 0 && list.Sessionless == nil {
		a.explainEmpty(list.Period)
		return a.showNothing(opts.format, list)
	}
	return a.show(opts.format, list)
}
