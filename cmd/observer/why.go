package main

import "github.com/spf13/cobra"

func newWhyCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "why", Hidden: true} // not built yet
}
