package main

import "github.com/spf13/cobra"

func newHookCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "hook", Hidden: true} // not built yet
}
