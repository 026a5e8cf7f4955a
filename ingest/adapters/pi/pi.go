// Package pi is not built yet.
package pi

import "observer/ingest"

// Adapter reads nothing yet.
func Adapter() ingest.Adapter {
	return ingest.Adapter{Tool: "pi", Roots: func(ingest.Env) []string { return nil }}
}

// OpenClawAdapter reads nothing yet.
func OpenClawAdapter() ingest.Adapter {
	return ingest.Adapter{Tool: "openclaw", Roots: func(ingest.Env) []string { return nil }}
}
