package main

import "github.com/spf13/cobra"

func newPruneCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "prune", Hidden: true} // not built yet
}
