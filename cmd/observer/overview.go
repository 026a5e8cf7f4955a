package main

import "github.com/spf13/cobra"

// addOverview makes the bare command show a one-screen analysis.
func addOverview(*cobra.Command, *app) {} // not built yet
