package main

import "github.com/spf13/cobra"

func newSummarizeCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "summarize", Hidden: true} // not built yet
}
