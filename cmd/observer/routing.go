package main

import "github.com/spf13/cobra"

func newRoutingCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "routing", Hidden: true} // not built yet
}
