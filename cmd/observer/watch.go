package main

import "github.com/spf13/cobra"

func newWatchCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "watch", Hidden: true} // not built yet
}
