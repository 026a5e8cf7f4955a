package main

import "github.com/spf13/cobra"

func newStatuslineCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "statusline", Hidden: true} // not built yet
}
