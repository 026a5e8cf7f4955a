// Package setup registers observer's hooks, status line and MCP server in the
// settings of coding tools, and takes them out again.
//
// The files are the user's. An edit touches only our own entries, which are told
// by their form, and a file that is not understood is left alone. A record of
// checksums and a backup of each file let an uninstall give back the original
// bytes, but nothing depends on their being there.
//
// A new tool is a row in targets.go.
package setup

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"observer/internal/atomicfile"
)

// Folders say where programs keep their files.
type Folders interface {
	Dir(variable, belowHome string) string
	InHome(path string) string
	AppDirs(app string) []string
	DataDir(program string) string
	EditorDirs() []string
}

// An Installer edits the settings of one user.
type Installer struct {
	Folders Folders
	Getenv  func(string) string
	Dir     string                     // observer's own folder
	Program string                     // the absolute path that tools are to run
	Events  func(tool string) []string // the hooks to register
	Filters *bool                      // whether to register the output filter; nil leaves it as it is
	DryRun  bool

	records map[string]record
}

// An Outcome is what became of a file.
type Outcome int

// The outcomes.
const (
	Refused Outcome = iota
	Unchanged
	Added
	Updated
	Restored // to its original bytes
	Removed  // our entries, from a file that has been edited
	Deleted  // having been made by init
)

// A Change is what was done to one file, or in a dry run would be.
type Change struct {
	Tool, Path string
	Outcome    Outcome
	Entries    []string // the kinds, in words
	Taken      []string // the kinds that were left out because the user has their own
	Err        error
}

// NeedsTrust reports whether the user has to approve the change in the tool.
func (c Change) NeedsTrust() bool {
	return c.Tool == "codex" && slices.Contains(c.Entries, hookEntry) && (c.Outcome == Added || c.Outcome == Updated)
}

// Install registers observer with tools, or if none is named with all that are
// detected. A file that is refused does not stop the rest.
func (in *Installer) Install(tools []string) []Change {
	in.loadRecords()
	targets := only(tools, in.known())
	chosen := slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return !t.isDetected() })
	var changes []Change
	for _, tool := range tools {
		if len(only([]string{tool}, chosen)) > 0 {
			continue
		}
		// A tool that has not run yet has no folder, but which editor it is in cannot be guessed.
		usual := slices.DeleteFunc(only([]string{tool}, targets), func(t target) bool { return t.isInEditor })
		if chosen = append(chosen, usual...); len(usual) == 0 {
			changes = append(changes, Change{Tool: tool, Err: fmt.Errorf("%s is in no editor; open it once first", tool)})
		}
	}
	for _, t := range chosen {
		changes = append(changes, in.edit(t, (*file).install))
	}
	return changes
}

// Uninstall removes observer from tools, or if none is named from all. It
// returns the files that had entries.
func (in *Installer) Uninstall(tools []string) []Change {
	in.loadRecords()
	var changes []Change
	// Backwards, so that a folder is empty by the turn of the file that it was made for.
	for _, t := range slices.Backward(only(tools, in.known())) {
		if f, err := in.open(t); err != nil && !f.mayHoldOurs() {
			continue
		}
		if change := in.edit(t, (*file).uninstall); change.Outcome != Unchanged || change.Err != nil {
			changes = append(changes, change)
		}
	}
	slices.Reverse(changes)
	return changes
}

// known returns the targets, and the recorded files that today's environment does not lead to.
func (in *Installer) known() []target {
	targets := in.targets()
	for _, key := range slices.Sorted(maps.Keys(in.records)) {
		r, path := in.records[key], in.pathOf(key)
		if _, ok := layouts[r.Layout]; ok && !slices.ContainsFunc(targets, func(t target) bool { return t.path == path }) {
			targets = append(targets, target{tool: r.Tool, layout: r.Layout, path: path, signs: []string{path}})
		}
	}
	return targets
}

// only returns the targets of tools, or with no tools all of them, in a new slice.
func only(tools []string, targets []target) []target {
	return slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return len(tools) > 0 && !slices.Contains(tools, t.tool) })
}

// attempts is how often an edit starts over because the file's tool wrote to it meanwhile.
const attempts = 5

func (in *Installer) edit(t target, apply func(*file) (Change, error)) (change Change) {
	for range attempts {
		f, err := in.open(t)
		if change = (Change{}); err == nil {
			change, err = apply(f)
		}
		change.Tool, change.Path, change.Err = t.tool, t.path, err
		if !errors.Is(err, atomicfile.ErrChanged) {
			break
		}
	}
	return change
}
