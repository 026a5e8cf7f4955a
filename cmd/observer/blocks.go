package main

import "github.com/spf13/cobra"

func newBlocksCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "blocks", Hidden: true} // not built yet
}
