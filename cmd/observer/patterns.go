package main

import "github.com/spf13/cobra"

func newPatternsCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "patterns", Hidden: true} // not built yet
}
