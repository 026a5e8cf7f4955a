package cmdline

import (
	"path/filepath"

	"mvdan.cc/sh/v3/syntax"
)

// QuotePath returns a path as one word for a shell. Windows takes forward slashes
// too, and they need no quoting.
func QuotePath(path string) string {
	quoted, _ := syntax.Quote(filepath.ToSlash(path), syntax.LangBash) // fails only for a NUL, which no path has
	return quoted
}
