package main

import "github.com/spf13/cobra"

func newStartCommand(a *app) *cobra.Command {
	opts := dashboardOptions{isStart: true}
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Run the watcher, the dashboard and the proxy, in one process",
		Long: `Start stores each log line as it is written, and serves the dashboard, whose
pages then update by themselves, until you stop it. It also runs the proxy, unless
proxy.enabled is false. A change to the config applies without a restart.`,
		Example: `  observer start
  observer start --no-dashboard`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDashboard(cmd.Context(), a, &opts) },
	}
	opts.register(cmd)
	cmd.Flags().BoolVar(&opts.noDashboard, "no-dashboard", false, "only watch the logs and run the proxy")
	return cmd
}
