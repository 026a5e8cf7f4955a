package habit

import (
	"path"
	"strings"

	"observer/internal/cmdline"
)

// checkouts are the top folders of a project's working trees.
type checkouts map[string]bool

// newCheckouts takes each of the folders that is not inside another as a top.
func newCheckouts(root string, folders []string) checkouts {
	others := make(checkouts)
	for _, folder := range folders {
		others[slashed(folder)] = true
	}
	tops := checkouts{slashed(root): true}
	for folder := range others {
		if _, inside := others.relative(path.Dir(folder)); !inside {
			tops[folder] = true
		}
	}
	return tops
}

// relative returns a path as seen from the top of the nearest checkout that holds it.
func (c checkouts) relative(name string) (string, bool) {
	if c[name] {
		return ".", true
	}
	for end := len(name); end > 0; {
		if end = strings.LastIndexByte(name[:end], '/'); end > 0 && c[name[:end]] {
			return outOfWorktree(name[end+1:]), true
		}
	}
	return "", false
}

// outOfWorktree takes off the folders where worktrees are usually kept, which
// are known by name even after git has forgotten them.
func outOfWorktree(name string) string {
	for _, nest := range []string{".claude/worktrees/", ".worktrees/"} {
		if rest, ok := strings.CutPrefix(name, nest); ok {
			_, inside, _ := strings.Cut(rest, "/")
			return outOfWorktree(path.Clean(inside))
		}
	}
	return name
}

// slashed spells a logged path from any system with forward slashes.
func slashed(name string) string {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if cmdline.IsRooted(name) && name[0] >= 'a' && name[0] <= 'z' {
		return strings.ToUpper(name[:1]) + name[1:] // tools disagree on a drive's case
	}
	return name
}
