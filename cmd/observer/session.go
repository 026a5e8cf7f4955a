package main

import "github.com/spf13/cobra"

func newSessionCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "session", Hidden: true} // not built yet
}
