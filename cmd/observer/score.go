package main

import "github.com/spf13/cobra"

func newScoreCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "score", Hidden: true} // not built yet
}
