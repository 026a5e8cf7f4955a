package main

import "github.com/spf13/cobra"

func newMoversCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "movers", Hidden: true} // not built yet
}
