// Package pricing says what a model's tokens cost, on any date and under any
// of the names that logs give it. It supplies rates and leaves the arithmetic
// to the caller. A name it does not know is unpriced, never guessed at.
//
// The list prices are in models.csv and rates.csv, whose headers explain them.
package pricing

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Tariff is what a log says about how a call was billed.
type Tariff struct {
	Model  string
	Tier   string // speed or service tier; "", standard, default and auto are the same
	Region string // Anthropic's inference_geo
}

// A Book is the list prices with a user's overrides and aliases laid over
// them. It is safe for concurrent use, and callers own what it returns.
type Book struct {
	overrides map[string]named[Override]
	aliases   map[string]named[string]
}

// named keeps the user's spelling of a name with a value filed under its folded form.
type named[T any] struct {
	name  string
	value T
}

// An EntryError is a mistake in one override or alias.
type EntryError struct {
	Name    string // the entry's key, as given to New
	IsAlias bool
	Err     error
}

func (e *EntryError) Error() string { return fmt.Sprintf("%q: %v", e.Name, e.Err) }
func (e *EntryError) Unwrap() error { return e.Err }

var errAliasCycle = errors.New("aliases form a cycle")

// New returns a book with the given overrides and aliases, both keyed by model
// name. An override covers its name and every decorated form of it, and the
// more specific of two wins, field by field. The error is an [*EntryError].
func New(overrides map[string]Override, aliases map[string]string) (*Book, error) {
	var b Book
	var err error
	if b.overrides, err = foldKeys(overrides, false); err != nil {
		return nil, err
	}
	if b.aliases, err = foldKeys(aliases, true); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(aliases)) {
		m, err := b.followAlias(fold(name), nil)
		if err == nil && m == nil {
			err = fmt.Errorf("%q is not a known model", aliases[name])
		}
		if err != nil {
			return nil, &EntryError{Name: name, IsAlias: true, Err: err}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		override := overrides[name]
		if err := override.check(b.find(name)); err != nil {
			return nil, &EntryError{Name: name, Err: err}
		}
	}
	return &b, nil
}

func foldKeys[T any](entries map[string]T, isAlias bool) (map[string]named[T], error) {
	folded := make(map[string]named[T], len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		key := fold(name)
		if twin, ok := folded[key]; ok {
			return nil, &EntryError{Name: name, IsAlias: isAlias, Err: fmt.Errorf("same name as %q", twin.name)}
		}
		folded[key] = named[T]{name, entries[name]}
	}
	return folded, nil
}

// Periods returns t's rates, with its tier multiplier and regional premium
// applied. They tile all time, oldest first. Nil means that t is unpriced.
func (b *Book) Periods(t Tariff) []Period {
	m := b.find(t.Model)
	if m == nil {
		return nil
	}
	m.selectTier(strings.ToLower(t.Tier))
	if m.rules.geoPremium && strings.EqualFold(t.Region, "us") {
		m.addRegionalPremium()
	}
	return m.finish().Periods
}

// Lookup returns the model that name means, in any known spelling.
func (b *Book) Lookup(name string) (Model, bool) {
	m := b.find(name)
	if m == nil {
		return Model{}, false
	}
	return m.finish(), true
}

// Models returns the listed models and those that overrides define, ordered by
// provider and ID. A listed model that an alias redirects is left out.
func (b *Book) Models() []Model {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(catalog())), maps.Keys(b.overrides))
	slices.Sort(keys)
	var models []Model
	for _, key := range slices.Compact(keys) {
		if m, ok := b.Lookup(key); ok && fold(m.ID) == key {
			models = append(models, m)
		}
	}
	slices.SortFunc(models, func(a, b Model) int {
		return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.ID, b.ID))
	})
	return models
}
