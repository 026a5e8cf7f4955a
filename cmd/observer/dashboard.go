package main

import "github.com/spf13/cobra"

func newDashboardCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "dashboard", Hidden: true} // not built yet
}
