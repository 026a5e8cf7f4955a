// Package recall answers what an agent asks of its own past and that of other agents:
// whether a file or a command's result still holds, and where a session left off.
// An agent pays for every byte, so answers are brief. docs/mcp.md defines them.
package recall

import "observer/reports"

// A Source has these answers, as well as the reports.
type Source struct{ reports.Source }

// Limits on the log text in an answer.
const (
	briefOutputBytes = 600
	fullTextBytes    = 2048
	detailsBytes     = 32 << 10 // of outputs, shared by the calls in one answer
	briefListed      = 5
)
