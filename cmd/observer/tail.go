package main

import "github.com/spf13/cobra"

func newTailCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "tail", Hidden: true} // not built yet
}
