// Package backfill brings stored history up to date with the adapters.
//
// It has no parser of its own. A [Mode] chooses logs, and a [Plan] reads them
// again from their start. Rows whose logs are gone are left as they are.
package backfill

import (
	"cmp"
	"context"
	"slices"

	"observer/ingest"
	"observer/warehouse"
)

// A Plan is the logs that some modes would read, each once.
type Plan struct {
	Candidates []Candidates // for each mode, whatever the limit
	Files      []ingest.File
	Bytes      int64 // of Files

	problems []ingest.Problem
}

// Candidates are the logs that one mode covers.
type Candidates struct {
	Mode
	Files, Bytes int64
}

// NewPlan chooses among the surveyed logs. A limit above zero takes only that
// many, those that store has gone longest without reading, so that repeated
// runs work through them all.
func NewPlan(ctx context.Context, store *warehouse.Store, survey ingest.Survey, modes []Mode, limit int) (*Plan, error) {
	plan := &Plan{Candidates: make([]Candidates, len(modes)), problems: survey.Problems}
	for i, mode := range modes {
		plan.Candidates[i].Mode = mode
	}
	for _, file := range survey.Files {
		chosen := false
		for i := range plan.Candidates {
			if c := &plan.Candidates[i]; c.covers(file.Tool) {
				c.Files, c.Bytes, chosen = c.Files+1, c.Bytes+file.Stamp.Size, true
			}
		}
		if chosen {
			plan.Files = append(plan.Files, file)
		}
	}
	if limit > 0 && limit < len(plan.Files) {
		if store.Exists() {
			loads, err := store.LastLoads(ctx)
			if err != nil {
				return nil, err
			}
			slices.SortStableFunc(plan.Files, func(a, b ingest.File) int { return cmp.Compare(loads[a.ID], loads[b.ID]) })
		}
		plan.Files = plan.Files[:limit]
	}
	for _, file := range plan.Files {
		plan.Bytes += file.Stamp.Size
	}
	return plan, nil
}

// Run reads the plan's logs into the scanner's sink, and reports to its Progress.
func (p *Plan) Run(ctx context.Context, scanner *ingest.Scanner) (ingest.Summary, error) {
	summary, err := scanner.Replay(ctx, p.Files)
	summary.Problems = slices.Concat(p.problems, summary.Problems)
	return summary, err
}
