package main

import "github.com/spf13/cobra"

// listingOptions are the flags of a report that lists the first of many rows.
type listingOptions struct {
	reportOptions
	limit int
	sort  string
}

// registerListing is register for a list that can be had whole.
func (o *listingOptions) registerListing(cmd *cobra.Command, days int) {
	o.register(cmd, days)
	limitFlag(cmd, &o.limit, 20)
}

// registerRanking is register for a report of the first few of something.
func (o *listingOptions) registerRanking(cmd *cobra.Command, limit int, usage string) {
	o.register(cmd, defaultDays)
	intFlag(cmd, &o.limit, "limit", limit, 1, unbounded, usage)
}

// registerSort adds --sort. The first order is the default.
func (o *listingOptions) registerSort(sorts []string) {
	choiceFlag(o.cmd, &o.sort, "sort", sorts[0], sorts, "the `ORDER`")
}
