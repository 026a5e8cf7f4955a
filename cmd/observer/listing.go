package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"observer/queries"
	"observer/reports"
)

// listingOptions are the flags of a report that lists the first of many rows.
type listingOptions struct {
	reportOptions
	format  format
	limit   int
	sort    string
	sorts   []string
	session string // a whole id once the listing has begun
}

func (o *listingOptions) registerListing(cmd *cobra.Command, days int) {
	o.register(cmd, days)
	o.format.register(cmd, reportFormats...)
	cmd.Flags().IntVar(&o.limit, "limit", 20, "list the first `N`, or with 0 all")
}

// registerSort adds --sort. The first order is the default.
func (o *listingOptions) registerSort(sorts []string) {
	o.sorts = sorts
	o.cmd.Flags().StringVar(&o.sort, "sort", sorts[0], "the `ORDER`: "+strings.Join(sorts, ", "))
	completeWith(o.cmd, "sort", sorts)
}

func (o *listingOptions) registerSession() {
	o.cmd.Flags().StringVar(&o.session, "session", "", "only the session with this `ID`, or a unique start of one")
}

// beginListing is begin for a listing. A session is taken whole unless a period is given.
func (a *app) beginListing(ctx context.Context, o *listingOptions) (source reports.Source, selection queries.Selection, err error) {
	hasSession := o.cmd.Flags().Changed("session")
	switch {
	case o.limit < 0:
		return source, selection, usageErrorf("--limit must not be negative")
	case o.sorts != nil && !slices.Contains(o.sorts, o.sort):
		return source, selection, usageErrorf("--sort: cannot sort by %q; choose from %s", o.sort, strings.Join(o.sorts, ", "))
	case hasSession && !o.cmd.Flags().Changed("days"):
		o.days = allHistory
	}
	if source, selection, err = a.begin(ctx, &o.reportOptions); err == nil && hasSession {
		o.session, err = source.ResolveSession(ctx, o.session)
	}
	return source, selection, err
}

// showNothing ends a report that has no rows. Programs still get their document.
func (a *app) showNothing(f format, report reports.Report) error {
	if f.name == "table" {
		return nil
	}
	return a.show(f, report)
}
