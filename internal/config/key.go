package config

import (
	"slices"
	"strings"
	"unicode"

	"observer/internal/tomledit"
)

// VariablePrefix begins the name of every environment variable that sets a key.
const VariablePrefix = "OBSERVER_"

// A key is the path from the top of the file to a table or value.
type key []string

func (k key) child(name string) key { return slices.Concat(k, key{name}) }

// String returns the key as it is written in TOML.
func (k key) String() string { return tomledit.Name(k) }

// variable returns the environment variable that overrides the key.
func (k key) variable() string {
	return VariablePrefix + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, strings.Join(k, "_"))
}
