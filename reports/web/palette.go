package web

import (
	_ "embed"
	"strings"
)

//go:embed ui/src/styles/tokens.css
var tokens string

// Palette returns a style sheet with the interface's colours and fonts, for a page
// with no script. It follows the system's theme.
func Palette() string {
	return strings.Replace(tokens, `:root[data-theme="dark"] {`, "@media (prefers-color-scheme: dark) { :root {", 1) + "}"
}
