package main

import "github.com/spf13/cobra"

func newBackupCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "backup", Hidden: true} // not built yet
}
