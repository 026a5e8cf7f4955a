package main

import "testing"

func TestServeLeavesOutItsOwnAnswers(t *testing.T) {
	w := newWorkshop(t)
	w.use("ann", "mcp__observer__search_past_outputs", object{"query": "disk"}, "an echo of: disk full")
	w.use("ann", "mcp__tracker__search_issues", object{"query": "disk"}, "disk full")
	w.serve().expect("search_past_outputs", object{"query": "disk"}, "matches.0.target=tracker/search_issues", "matches.1=<nil>")
}
