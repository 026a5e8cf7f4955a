package main

import "github.com/spf13/cobra"

func newInitCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "init", Hidden: true} // not built yet
}
