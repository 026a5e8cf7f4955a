package main

import (
	"github.com/spf13/cobra"

	"observer/reports"
)

// addOverview makes the bare command show a one-screen analysis.
func addOverview(root *cobra.Command, a *app) {
	opts := listingOptions{limit: reports.OverviewSessions}
	opts.register(root, defaultDays)
	// With no Args set, cobra itself refuses an unknown command, and suggests a known one.
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cobra.NoArgs(cmd, args); err != nil {
			return usageError{err}
		}
		return runAnalysis(cmd.Context(), a, &opts, func(analysis *reports.Analysis) reports.Report { return reports.Overview{Analysis: analysis} }, 3)
	}
}
