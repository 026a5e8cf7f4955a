package main

import "github.com/spf13/cobra"

func newMetricsCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "metrics", Hidden: true} // not built yet
}
