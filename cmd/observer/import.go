package main

import "github.com/spf13/cobra"

func newImportCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "import", Hidden: true} // not built yet
}
