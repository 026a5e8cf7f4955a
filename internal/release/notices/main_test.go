package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestNotices(t *testing.T) {
	title, _, _ := strings.Cut(bundled, "\n")
	const ui = "reports/web/ui/"
	for _, test := range []struct{ name, without, duckDB, wantErr string }{
		{name: "complete", duckDB: title},
		{"a module has only a notice", "mod/LICENSE", title, "mod v1: no licence"},
		{"an npm package has no licence", ui + "node_modules/chart/license.md", title, "chart 2: no licence"},
		{"DuckDB was upgraded", "", "DuckDB v99", "third_party folder of DuckDB v99"},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := fstest.MapFS{}
			for path, text := range map[string]string{
				"LICENSE":                "want apache",
				"mod/LICENSE":            "want top",
				"mod/NOTICE.txt":         "want notice",
				"mod/license_test.go":    "unwanted",
				"mod/a/COPYING":          "want nested",
				"mod/a/b/b.go":           "unwanted",
				"mod/unlinked/LICENSE":   "unwanted",
				"duck/LICENSE":           "want duck",
				"duck/provenance.json":   `{"duckdb_version": "` + strings.TrimPrefix(test.duckDB, "DuckDB ") + `"}`,
				ui + "package-lock.json": `{"packages": {"": {}, "node_modules/chart": {"version": "2"}, "node_modules/tool": {"dev": true}}}`,

				ui + "node_modules/chart/license.md":          "want chart",
				ui + "node_modules/chart/licenses/LICENSE-d3": "want d3",
			} {
				if path != test.without {
					files[path] = &fstest.MapFile{Data: []byte(text)}
				}
			}
			dir := t.TempDir()
			if err := os.CopyFS(dir, files); err != nil {
				t.Fatal(err)
			}
			packages := fmt.Sprintf(`{"Module": {"Main": true}}
				{"Dir": %q, "Module": {"Path": "mod", "Version": "v1", "Dir": %q}}
				{"Dir": %[3]q, "Module": {"Path": "go.duckdb.org/libduckdb/x", "Dir": %[3]q}}`,
				filepath.Join(dir, "mod", "a", "b"), filepath.Join(dir, "mod"), filepath.Join(dir, "duck"))

			var out strings.Builder
			err := run(&out, strings.NewReader(packages), dir)
			got := out.String()
			if test.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), test.wantErr) || got != "" {
					t.Fatalf("got %v and %d bytes, want only %q", err, len(got), test.wantErr)
				}
				return
			}
			if err != nil || strings.Count(got, "\nwant ") != 7 || strings.Contains(got, "unwanted") || !strings.Contains(got, "Boost Software License") {
				t.Errorf("got %v and:\n%s", err, got)
			}
		})
	}
}
