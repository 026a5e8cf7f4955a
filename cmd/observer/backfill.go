package main

import "github.com/spf13/cobra"

func newBackfillCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "backfill", Hidden: true} // not built yet
}
