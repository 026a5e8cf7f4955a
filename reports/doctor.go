package reports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"observer/internal/number"
	"observer/reports/table"
)

// A Severity says how much a finding matters.
type Severity = string

// The severities, from least to most.
const (
	Healthy Severity = "ok"
	Notice  Severity = "note"    // worth knowing, and no fault
	Warning Severity = "warning" // totals may be short, or history exposed
	Failure Severity = "error"   // commands fail, or their answers are wrong
)

// A Verdict is one finding of a check.
type Verdict struct {
	Check    string   `json:"check"` // filled in by Diagnose
	Severity Severity `json:"severity"`
	Tool     string   `json:"tool,omitempty"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitempty"`
}

// A Check looks at one part of an installation, and changes nothing. One that
// returns no findings had nothing to look at.
type Check struct {
	Name string
	Run  func(context.Context) ([]Verdict, error)
}

// A Diagnosis is what some checks found.
type Diagnosis struct {
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Verdict `json:"findings"`
}

// Diagnose runs every check, in order. One that fails is a finding like any other.
func Diagnose(ctx context.Context, checks []Check) (*Diagnosis, error) {
	d := &Diagnosis{Findings: []Verdict{}}
	for _, check := range checks {
		findings, err := check.Run(ctx)
		if err != nil {
			findings = append(findings, Verdict{Severity: Failure, Message: "The check failed: " + err.Error(), Fix: "Remove that cause, and run `observer doctor` again."})
		}
		for _, finding := range findings {
			finding.Check = check.Name
			d.Findings = append(d.Findings, finding)
			switch finding.Severity {
			case Failure:
				d.Errors++
			case Warning:
				d.Warnings++
			}
		}
	}
	return d, ctx.Err()
}

// Tables implements [Report]. What takes more than a cell to say is in the notes.
func (d *Diagnosis) Tables() []table.Table {
	var rows []Verdict
	for _, f := range d.Findings {
		if f.Severity != Healthy {
			f = Verdict{Check: f.Check, Severity: f.Severity, Message: "see below"}
		}
		if !slices.Contains(rows, f) {
			rows = append(rows, f)
		}
	}
	return []table.Table{{
		Name:    "doctor",
		Columns: []table.Column{{Title: "Check"}, {Title: "Result"}, {Title: "Detail"}},
		Rows: table.Rows(rows, func(f Verdict) []any {
			return []any{f.Check, f.Severity, strings.TrimPrefix(f.Tool+": "+f.Message, ": ")}
		}),
	}}
}

// Notes implements [Report]. They spell out all that is not healthy, the gravest first.
func (d *Diagnosis) Notes() []string {
	var notes []string
	for _, severity := range []Severity{Failure, Warning, Notice} {
		for _, f := range d.Findings {
			if f.Severity == severity {
				notes = append(notes, fmt.Sprintf("%s (%s): %s Fix: %s", severity, strings.TrimSuffix(f.Check+", "+f.Tool, ", "), f.Message, f.Fix))
			}
		}
	}
	return append(notes, number.Counted(d.Errors, "error")+", "+number.Counted(d.Warnings, "warning")+".")
}

// Records implements [Report].
func (d *Diagnosis) Records() table.Table { return records("doctor", d.Findings) }

// orHealthy returns findings, or if there are none, one that says so.
func orHealthy(findings []Verdict, message string) []Verdict {
	if len(findings) == 0 {
		return []Verdict{{Severity: Healthy, Message: message}}
	}
	return findings
}
