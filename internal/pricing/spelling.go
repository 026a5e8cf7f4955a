package pricing

import (
	"slices"
	"strings"
)

// fold returns the form in which names are compared: lower case, with a dot
// between digits written as a dash.
func fold(name string) string {
	b := []byte(strings.ToLower(strings.TrimSpace(name)))
	for i := 1; i < len(b)-1; i++ {
		if b[i] == '.' && isDigit(b[i-1]) && isDigit(b[i+1]) {
			b[i] = '-'
		}
	}
	return string(b)
}

// The decorations that hosts put around a model's id. In a suffix, # is any
// digit. Words such as mini, pro and max name other models and do not belong here.
var (
	regions = []string{"us", "eu", "au", "jp", "apac"}
	hosts   = []string{
		"alibaba", "anthropic", "azure", "bedrock", "copilot", "cursor", "deepseek",
		"github-copilot", "global", "google", "minimax", "mistral", "mistralai", "models",
		"moonshot", "moonshotai", "openai", "openai-codex", "openrouter", "qwen",
		"vercel", "vertex_ai", "x-ai", "xai", "z-ai", "zai",
	}
	tierSuffixes = []string{"-fast", ":batch", ":free"}
	suffixes     = []string{
		"[1m]", "-latest", "-chat", "@default", "@latest",
		"-20######", "@20######", "-20##-##-##", "-v#:#",
		"-none", "-minimal", "-low", "-medium", "-high", "-xhigh",
		"-thinking", "-non-reasoning", "-reasoning",
	}
	// On other vendors' names these could mark a different model.
	claudeSuffixes = []string{"-v#", "-0"}
	claudeFamilies = []string{"opus", "sonnet", "haiku", "fable", "mythos"}
)

// A decoration is what a removed part of a name said about the price.
type decoration struct {
	tier     string
	regional bool
}

// undecorate removes the outermost decoration from a folded name. It takes one
// at a time because a listed id may itself end in one, as grok-4-fast does.
func undecorate(name string) (inner string, d decoration, ok bool) {
	if i := strings.IndexAny(name, "./"); i >= 0 {
		if regional := slices.Contains(regions, name[:i]); regional || slices.Contains(hosts, name[:i]) {
			return name[i+1:], decoration{regional: regional}, true
		}
	}
	if inner, ok := cutSuffix(name, tierSuffixes); ok {
		return inner, decoration{tier: name[len(inner)+1:]}, true
	}
	if inner, ok := cutSuffix(name, suffixes); ok {
		return inner, decoration{}, true
	}
	inner, ok = undecorateClaude(name)
	return inner, decoration{}, ok
}

// undecorateClaude handles the spellings that only Claude models have, among
// them Cursor's, which puts the version first: claude-4-5-sonnet.
func undecorateClaude(name string) (string, bool) {
	rest, ok := strings.CutPrefix(name, "claude-")
	if !ok {
		return "", false
	}
	if inner, ok := cutSuffix(name, claudeSuffixes); ok {
		return inner, true
	}
	for _, family := range claudeFamilies {
		version, ok := strings.CutSuffix(rest, "-"+family)
		if ok && strings.Trim(version, "0123456789-") == "" {
			return "claude-" + family + "-" + version, true
		}
	}
	return "", false
}

// cutSuffix removes the first of patterns that name ends with.
func cutSuffix(name string, patterns []string) (string, bool) {
	for _, pattern := range patterns {
		if i := len(name) - len(pattern); i > 0 && matches(name[i:], pattern) {
			return name[:i], true
		}
	}
	return "", false
}

// matches compares s with a pattern of the same length.
func matches(s, pattern string) bool {
	return slices.EqualFunc([]byte(s), []byte(pattern), func(c, want byte) bool {
		if want == '#' {
			return isDigit(c)
		}
		return c == want
	})
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
