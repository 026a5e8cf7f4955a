package cmdline

import (
	"slices"
	"strings"
	"testing"
)

// FuzzParse checks that a command has only words of its line, and that its job has them all.
func FuzzParse(f *testing.F) {
	for _, line := range []string{
		`cd web && CI=1 timeout 9 uv run python3 -m "pytest" -q | tail`, "(export A=1; . v/bin/activate; observer run --home h make) &",
		"npm run te\\\nst <<E `a \\`b\\``\n$x\nE", "! time env X=$'\\n' ./t.sh || sh -c 'go test'",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		commands := Printers(line)
		for _, call := range Parse(line) {
			commands = append(commands, call.Command)
		}
		for _, c := range commands {
			for _, word := range c.Words {
				if word == "" || !strings.Contains(line+" source &&", word) {
					t.Fatalf("%q is no word of %q", word, line)
				}
			}
			job := c.Job()
			if len(job.Head) == 0 || !slices.Equal(slices.Concat(job.Head, job.Rest), c.Words) {
				t.Fatalf("%q became %+v", c.Words, job)
			}
			if job.Purpose() != "" && job.Tool == "" {
				t.Fatalf("%q has a purpose, but no tool", c.Words)
			}
		}
	})
}
