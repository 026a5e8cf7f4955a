package config

import (
	"fmt"
	"slices"
	"strings"
)

// unknownKey describes a name that table does not have, with the likeliest fix:
// a near spelling, a section further down, or else the choices.
func unknownKey(table setting, name string) error {
	var names []string
	for _, child := range table.children() {
		names = append(names, child.name())
	}
	distance := func(known string) int { return editDistance(strings.ToLower(name), known) }
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Errorf("unknown key; did you mean %s?", nearest)
	}
	for _, leaf := range table.leaves() {
		if leaf.name() == name {
			return fmt.Errorf("unknown key; did you mean %s?", leaf.key)
		}
	}
	return fmt.Errorf("unknown key; want one of %s", strings.Join(names, ", "))
}

// editDistance counts the byte insertions, deletions and changes from a to b.
func editDistance(a, b string) int {
	previous, current := make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		current[0] = i + 1
		for j := range len(b) {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			current[j+1] = min(change, previous[j+1]+1, current[j]+1)
		}
		previous, current = current, previous
	}
	return previous[len(b)]
}
