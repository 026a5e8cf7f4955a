// Package cursor is not built yet.
package cursor

import "observer/ingest"

// Adapter reads nothing yet.
func Adapter() ingest.Adapter {
	return ingest.Adapter{Tool: "cursor", Roots: func(ingest.Env) []string { return nil }}
}
