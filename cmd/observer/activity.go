package main

import "github.com/spf13/cobra"

func newActivityCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "activity", Hidden: true} // not built yet
}
