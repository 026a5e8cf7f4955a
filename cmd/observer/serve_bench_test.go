//go:build unix

package main

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"
)

// BenchmarkTools times each MCP tool, with its catch-up, in the dearest project.
// It takes the flags of [BenchmarkCommands].
func BenchmarkTools(b *testing.B) {
	h := benchHistory(b)
	cmd := h.command(*benchObserver, "serve")
	cmd.Env = append(cmd.Env, "OBSERVER_OBSERVER_DB_PATH="+filepath.Join(b.TempDir(), "observer.duckdb"))
	c := connect(b, cmd)
	project := at(c.call("get_cost_summary", object{"group_by": "project"}), "rows.0.key")
	failure := at(c.call("get_failure_context", object{"command": "test", "project_root": project}), "latest.0")
	file := at(c.call("get_redundancy_report", object{"days": 90, "project_root": project}), "stale_reads.0.key")

	calls := everyTool(project, file, failure)
	for _, tool := range slices.Sorted(maps.Keys(calls)) {
		b.Run(tool, func(b *testing.B) {
			for b.Loop() {
				if problem := at(c.call(tool, calls[tool]), "error"); problem != nil {
					b.Fatal(problem)
				}
			}
		})
	}
}

// everyTool returns arguments for each MCP tool, about a project, a file and a call that failed.
func everyTool(project, file, failure any) map[string]object {
	return map[string]object{
		"check_file_freshness":         {"file_path": file},
		"get_file_history":             {"file_path": file},
		"check_command_freshness":      {"project_root": project, "command": at(failure, "target")},
		"get_failure_context":          {"project_root": project, "command": at(failure, "target")},
		"get_action_details":           {"action_ids": []any{at(failure, "action_id")}},
		"get_session_recovery_context": {"session_id": at(failure, "session_id")},
		"search_past_outputs":          {"project_root": project, "query": "error"},
		"get_last_test_result":         {"project_root": project},
		"get_session_summary":          {"project_root": project},
		"get_project_patterns":         {"project_root": project},
		"get_cost_summary":             {"project_root": project},
		"get_redundancy_report":        {"project_root": project},
	}
}
