package pricing

import (
	"slices"
	"strings"
	"testing"
)

// FuzzModelName checks that a name is priced only as a model whose every word it
// has, and that a host's prefix changes nothing.
func FuzzModelName(f *testing.F) {
	for _, name := range []string{"us.anthropic.claude-opus-4-5-20251101-v1:0", "claude-4.5-sonnet-thinking[1m]", "OpenAI/GPT-5.4-mini:batch", "o3-fast:free", "gpt-5x"} {
		f.Add(name, "batch")
	}
	b := must(New(nil, nil))
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-./:@[", r) })
	}
	f.Fuzz(func(t *testing.T, name, tier string) {
		name = strings.TrimSpace(name)
		periods := b.Periods(Tariff{Model: name, Tier: tier})
		if hosted := "openrouter/" + name; len(hosted) <= maxNameBytes && !slices.Equal(b.Periods(Tariff{Model: hosted, Tier: tier}), periods) {
			t.Fatalf("%q is not priced as %q", hosted, name)
		}
		model, ok := b.Lookup(name)
		if !ok {
			return
		}
		if err := checkPeriods(periods); err != nil {
			t.Fatal(err)
		}
		for _, word := range words(model.ID) {
			if !slices.Contains(words(name), word) {
				t.Fatalf("%q is priced as %s", name, model.ID)
			}
		}
	})
}
