package main

import "github.com/spf13/cobra"

func newAnalysisCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "analysis", Hidden: true} // not built yet
}
