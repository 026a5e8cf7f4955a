package queries

import (
	"io/fs"
	"regexp"
	"testing"
)

// A step with a shared view's name would have that view added to the query.
func TestNoStepIsNamedLikeAView(t *testing.T) {
	step := regexp.MustCompile(`(?m)^(?:with )?(?:recursive )?(\w+) as (?:not )?(?:materialized )?\(`)
	names, _ := fs.Glob(files, "[rv]*/*.sql")
	steps := 0
	for _, name := range names {
		source, _ := files.ReadFile(name)
		for _, match := range step.FindAllStringSubmatch(string(source), -1) {
			if steps++; shared().views[match[1]] {
				t.Errorf("%s has a step named %s", name, match[1])
			}
		}
	}
	if steps == 0 {
		t.Error("no step was found")
	}
}
