package main

import "github.com/spf13/cobra"

func newActionsCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "actions", Hidden: true} // not built yet
}
