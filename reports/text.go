package reports

import (
	"fmt"
	"slices"
	"strings"

	"observer/internal/scrub"
	"observer/reports/table"
)

// oneLine returns the first runes of text, with each run of white space as one space.
func oneLine(text string, runes int) string {
	text = strings.Join(strings.Fields(text), " ")
	for end := range text {
		if runes--; runes < 0 {
			return text[:end] + "…"
		}
	}
	return text
}

// baseName returns the last element of a path, which may be another system's.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// projectName returns the start of the last element of a project's root.
func projectName(root string) string { return oneLine(baseName(root), 11) }

// mainModel returns the first of models, and how many follow it.
func mainModel(models []string) string {
	if len(models) > 1 {
		return fmt.Sprintf("%s +%d", models[0], len(models)-1)
	}
	return strings.Join(models, "")
}

// factTable returns a table of labelled facts, leaving out those that are empty.
func factTable(name, title, value string, facts [][]any) table.Table {
	return table.Table{
		Name:    name,
		Columns: []table.Column{{Name: "fact", Title: title}, {Name: "value", Title: value}},
		Rows:    table.Rows(slices.DeleteFunc(facts, func(fact []any) bool { return fact[1] == "" }), func(fact []any) []any { return fact }),
	}
}

// BriefTarget cuts a command or path to the size that a list has room for.
func BriefTarget(target string) string { return scrub.Excerpt(target, 300) }

// titleOf turns a column's name into its heading: cache_read_tokens is "Cache read".
func titleOf(name string) string {
	for _, unit := range []string{"_tokens", "_usd", "_at", "_id"} {
		name = strings.TrimSuffix(name, unit)
	}
	name = strings.ReplaceAll(strings.TrimPrefix(name, "is_"), "_", " ")
	return strings.ToUpper(name[:1]) + name[1:]
}
