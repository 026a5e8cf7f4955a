package gitroot

import (
	"iter"
	"path/filepath"
)

// ancestors yields dir and each folder above it, nearest first.
func ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && !isRoot(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// respell rewrites path, which git recorded with symlinks resolved, to lead
// through the same symlinks as like. Without it one repository would have two
// roots: one seen from its main tree, another from its worktrees.
func respell(path, like string) string {
	for dir := range ancestors(like) {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil {
			continue
		}
		if rel, err := filepath.Rel(resolved, path); err == nil && filepath.IsLocal(rel) {
			return filepath.Join(dir, rel)
		}
	}
	return path
}

// resolve returns the path that target names when a file in dir holds it.
func resolve(dir, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	// ".." climbs out of the real folder, not out of a symlink to it.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return filepath.Join(dir, target)
}

func isRoot(dir string) bool {
	return filepath.Dir(dir) == dir
}
