package gitroot

import (
	"os"
	"path/filepath"
	"strings"

	"observer/internal/files"
)

// A gitDir is the folder that holds a repository's config, refs and objects,
// which all its worktrees share. See gitrepository-layout(5).
type gitDir string

// openGitDir returns the repository whose top is dir. If linked is false, dir
// is known to be its main working tree.
func openGitDir(dir string) (git gitDir, linked, ok bool) {
	git = dotGit(dir)
	if common := git.read("commondir"); common != "" {
		git = gitDir(resolve(string(git), common))
		return git, true, git.has("HEAD")
	}
	if git.has("HEAD") {
		return git, false, true
	}
	// A worktree can outlive its record; its .git file still names the repository.
	if records := filepath.Dir(string(git)); filepath.Base(records) == "worktrees" && git != gitDir(filepath.Join(dir, ".git")) {
		git = gitDir(filepath.Dir(records))
		return git, true, git.has("HEAD")
	}
	git = gitDir(dir) // a bare repository, or the inside of a .git folder
	return git, true, git.has("HEAD") && git.has("objects") && git.has("refs")
}

// dotGit returns dir's .git folder, or the one that its .git file points to.
func dotGit(dir string) gitDir {
	path := filepath.Join(dir, ".git")
	if target, ok := strings.CutPrefix(readFile(path), "gitdir: "); ok {
		return gitDir(resolve(dir, target))
	}
	return gitDir(path)
}

// mainTree returns the main working tree, or g itself if there is none.
func (g gitDir) mainTree() string {
	if tree := g.config("core", "worktree"); tree != "" {
		return resolve(string(g), tree) // a submodule
	}
	if parent := filepath.Dir(string(g)); files.Same(string(dotGit(parent)), string(g)) {
		return parent
	}
	return string(g)
}

// worktrees returns the folders of the linked worktrees on record.
func (g gitDir) worktrees() []string {
	var folders []string
	for _, entry := range g.list("worktrees") {
		record := gitDir(g.path("worktrees", entry.Name()))
		if target := record.read("gitdir"); target != "" {
			folders = append(folders, filepath.Dir(resolve(string(record), target)))
		}
	}
	return folders
}

// isUnused reports whether nothing was ever added, committed or fetched.
func (g gitDir) isUnused() bool {
	return !g.has("index") && !g.has("packed-refs") && len(g.list("refs/heads")) == 0 && !g.has("worktrees")
}

func (g gitDir) path(names ...string) string {
	return filepath.Join(string(g), filepath.Join(names...))
}

func (g gitDir) has(name string) bool {
	return files.Exists(g.path(name))
}

func (g gitDir) read(name string) string {
	return readFile(g.path(name))
}

// list returns the entries of a subfolder; an unreadable one has none.
func (g gitDir) list(name string) []os.DirEntry {
	entries, _ := os.ReadDir(g.path(name))
	return entries
}

// readFile returns a file's trimmed text; an unreadable file has none.
func readFile(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
