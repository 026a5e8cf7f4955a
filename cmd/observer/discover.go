package main

import "github.com/spf13/cobra"

func newDiscoverCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "discover", Hidden: true} // not built yet
}
