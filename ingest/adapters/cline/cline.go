// Package cline is not built yet.
package cline

import "observer/ingest"

// Adapter reads nothing yet.
func Adapter() ingest.Adapter {
	return ingest.Adapter{Tool: "cline", Roots: func(ingest.Env) []string { return nil }}
}

// RooAdapter reads nothing yet.
func RooAdapter() ingest.Adapter {
	return ingest.Adapter{Tool: "roo-code", Roots: func(ingest.Env) []string { return nil }}
}

// KiloAdapter reads nothing yet.
func KiloAdapter() ingest.Adapter {
	return ingest.Adapter{Tool: "kilo-code", Roots: func(ingest.Env) []string { return nil }}
}
