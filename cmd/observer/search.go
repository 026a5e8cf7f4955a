package main

import "github.com/spf13/cobra"

func newSearchCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "search", Hidden: true} // not built yet
}
