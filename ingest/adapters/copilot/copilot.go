// Package copilot is not built yet.
package copilot

import "observer/ingest"

// Adapter reads nothing yet.
func Adapter() ingest.Adapter {
	return ingest.Adapter{Tool: "copilot", Roots: func(ingest.Env) []string { return nil }}
}
