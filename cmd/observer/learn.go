package main

import "github.com/spf13/cobra"

func newLearnCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "learn", Hidden: true} // not built yet
}
