// Package gitroot finds the git repository that a working folder belongs to.
// It reads the filesystem and never runs git, so it is quick, and it still
// answers for folders that have since been deleted.
package gitroot

import (
	"path/filepath"
	"strings"
)

// A Repo is a repository with its linked worktrees folded in.
type Repo struct {
	// Root is the main working tree or, for a bare repository, its own folder.
	Root string
	// Remote is origin's URL as NormalizeRemote gives it, or "".
	Remote string
	// Worktrees are the linked worktrees still on record, deleted or not.
	Worktrees []string
}

// Find returns the repository that holds folder, which need not exist. Paths in
// the result keep folder's spelling as far as possible. A submodule is a
// repository of its own. A relative path, or one from another operating system,
// is never looked up on disk.
//
// A folder under .claude/worktrees belongs to whatever precedes that, even when
// no repository is there any more.
//
// A repository at home or at the filesystem root, or one to which nothing was
// ever added, claims only its own folder: the projects below it are unrelated.
func Find(folder, home string) (Repo, bool) {
	owner, ok := claudeWorktreeOwner(folder)
	if !ok {
		return search(folder, home)
	}
	if repo, ok := search(owner, home); ok {
		return repo, true
	}
	return Repo{Root: owner}, true
}

// search returns the nearest repository at or above folder that claims it.
func search(folder, home string) (Repo, bool) {
	if !filepath.IsAbs(folder) {
		return Repo{}, false
	}
	folder = filepath.Clean(folder)
	for dir := range ancestors(folder) {
		git, linked, ok := openGitDir(dir)
		if !ok {
			continue
		}
		if dir != folder && (isRoot(dir) || sameFile(dir, home) || git.isUnused()) {
			continue
		}
		repo := Repo{Root: dir, Remote: NormalizeRemote(git.config(`remote "origin"`, "url"))}
		if linked {
			repo.Root = respell(git.mainTree(), dir)
		}
		for _, worktree := range git.worktrees() {
			repo.Worktrees = append(repo.Worktrees, respell(worktree, dir))
		}
		return repo, true
	}
	return Repo{}, false
}

// claudeWorktreeOwner returns what precedes /.claude/worktrees/<name> in folder,
// whichever separator folder uses.
func claudeWorktreeOwner(folder string) (string, bool) {
	before, name, _ := strings.Cut(strings.ReplaceAll(folder, `\`, "/"), "/.claude/worktrees/")
	if name == "" {
		return "", false
	}
	if before == "" || strings.HasSuffix(before, ":") {
		return folder[:len(before)+1], true // a root keeps its separator
	}
	return folder[:len(before)], true
}
