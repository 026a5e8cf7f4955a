package main

import "github.com/spf13/cobra"

func newSuggestCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "suggest", Hidden: true} // not built yet
}
