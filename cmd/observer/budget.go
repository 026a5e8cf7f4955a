package main

import "github.com/spf13/cobra"

func newBudgetCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "budget", Hidden: true} // not built yet
}
