// Package opencode is not built yet.
package opencode

import "observer/ingest"

// Adapter reads nothing yet.
func Adapter() ingest.Adapter {
	return ingest.Adapter{Tool: "opencode", Roots: func(ingest.Env) []string { return nil }}
}
