// Package gemini is not built yet.
package gemini

import "observer/ingest"

// Adapter reads nothing yet.
func Adapter() ingest.Adapter {
	return ingest.Adapter{Tool: "gemini-cli", Roots: func(ingest.Env) []string { return nil }}
}
