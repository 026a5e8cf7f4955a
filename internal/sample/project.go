package sample

import (
	"slices"
	"strings"
)

// A project is a repository whose files change as agents edit them.
type project struct {
	stack
	root  string
	files []*sourceFile // the most used first
}

// A sourceFile is a list of functions. An edit replaces one, so files keep
// roughly their size however long the history.
type sourceFile struct {
	path      string // relative to the project's root
	noun      string
	functions []string
}

func (f *sourceFile) text() string { return strings.Join(f.functions, "") }

// newProjects returns the developer's projects, the busiest first.
func newProjects(d dice) []*project {
	projects := []*project{
		{root: "/home/dev/work/billing-api", stack: goStack},
		{root: "/home/dev/work/storefront", stack: webStack},
		{root: "/home/dev/work/data-pipeline", stack: pythonStack},
		{root: "/home/dev/work/deploy-cli", stack: goStack},
	}
	for _, p := range projects {
		for len(p.files) < 100 {
			noun := pick(d, nouns...)
			file := &sourceFile{path: d.fill(p.file, noun), noun: noun}
			if slices.ContainsFunc(p.files, func(f *sourceFile) bool { return f.path == file.path }) {
				continue
			}
			for range d.between(8, pick(d, 20, 40, 80)) {
				file.functions = append(file.functions, p.newFunction(d, noun))
			}
			p.files = append(p.files, file)
		}
	}
	return projects
}

func (p *project) newFunction(d dice, noun string) string {
	return d.fill(pick(d, p.functions...), noun)
}
