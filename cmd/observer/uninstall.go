package main

import "github.com/spf13/cobra"

func newUninstallCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "uninstall", Hidden: true} // not built yet
}
