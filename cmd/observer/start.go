package main

import "github.com/spf13/cobra"

func newStartCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "start", Hidden: true} // not built yet
}
