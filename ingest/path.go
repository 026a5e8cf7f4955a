package ingest

import (
	"path"
	"strings"
)

// JoinPath resolves a logged file name against a logged folder. It goes by how
// they are spelled, not by this system's rules, since logs travel between systems.
func JoinPath(folder, name string) string {
	switch {
	case name == "" || folder == "" || isAbsolute(name):
		return name
	case strings.HasPrefix(folder, "/") || !strings.Contains(folder, `\`):
		return path.Join(folder, name)
	default:
		return strings.TrimRight(folder, `\`) + `\` + strings.ReplaceAll(path.Clean(name), "/", `\`)
	}
}

func isAbsolute(name string) bool {
	hasDrive := len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/')
	return hasDrive || name[0] == '/' || name[0] == '\\' || strings.HasPrefix(name, "~/")
}

// parentPath returns a logged path without its last element, or "" at the top.
func parentPath(name string) string { return name[:max(0, strings.LastIndexAny(name, `/\`))] }
