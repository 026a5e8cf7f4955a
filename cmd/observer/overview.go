package main

import (
	"github.com/spf13/cobra"

	"observer/reports"
)

// addOverview makes the bare command show a one-screen analysis.
func addOverview(root *cobra.Command, a *app) {
	opts := rankingOptions{limit: reports.OverviewSessions}
	opts.reportOptions.register(root, defaultDays)
	opts.format.register(root, reportFormats...)
	// With no Args set, cobra itself refuses an unknown command, and suggests a known one.
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cobra.NoArgs(cmd, args); err != nil {
			return usageError{err}
		}
		analysis, err := a.analyse(cmd.Context(), &opts)
		if analysis == nil {
			return err
		}
		return a.showCharted(opts.format, reports.Overview{Analysis: analysis}, 3)
	}
	root.SetHelpCommand(&cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Explain a command",
		RunE: func(_ *cobra.Command, args []string) error {
			cmd, _, err := root.Find(args)
			if err != nil { // cobra's own help would succeed
				return usageError{err}
			}
			return cmd.Help()
		},
	})
}
