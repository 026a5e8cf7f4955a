package config

import (
	"slices"
	"strings"

	"observer/internal/tomledit"
)

// A key is the path from the top of the file to a table or value.
type key []string

func (k key) child(name string) key { return slices.Concat(k, key{name}) }

// String returns the key as it is written in TOML.
func (k key) String() string { return tomledit.Name(k) }

// variable returns the environment variable that overrides the key.
func (k key) variable() string {
	return "OBSERVER_" + strings.ToUpper(strings.ReplaceAll(strings.Join(k, "_"), "-", "_"))
}
