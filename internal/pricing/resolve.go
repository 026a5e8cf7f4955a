package pricing

import "slices"

// maxNameBytes is the longest model id that any host allows (a Bedrock ARN).
// It bounds the recursion that a corrupt log could ask for.
const maxNameBytes = 2048

// find returns a fresh copy of the model that name means, or nil.
func (b *Book) find(name string) *Model {
	if len(name) > maxNameBytes {
		return nil
	}
	m, _ := b.resolve(fold(name), nil) // New has ruled out cycles
	return m
}

// resolve works inwards from a folded name to a model, and on the way back
// applies each decoration and override. An override under a decorated name is
// therefore that name's final price. Followed holds the aliases on the way here.
func (b *Book) resolve(key string, followed []string) (*Model, error) {
	m, err := b.beneathOverride(key, followed)
	override, ok := b.overrides[key]
	if err != nil || !ok {
		return m, err
	}
	if m == nil {
		if !override.value.isComplete() {
			return nil, nil
		}
		m = blankModel(override.name)
	}
	override.value.apply(m)
	m.Overrides = append(m.Overrides, override.name)
	return m, nil
}

// beneathOverride returns what key would mean without an override of its own.
func (b *Book) beneathOverride(key string, followed []string) (*Model, error) {
	if _, ok := b.aliases[key]; ok {
		return b.followAlias(key, followed)
	}
	if m, ok := catalog()[key]; ok {
		return m.clone(), nil
	}
	inner, d, ok := undecorate(key)
	if !ok {
		return nil, nil
	}
	m, err := b.resolve(inner, followed)
	switch {
	case m == nil:
	case d.regional && m.rules.endpointPremium:
		m.addRegionalPremium()
	case d.tier == "free":
		m.makeFree()
	default:
		m.selectTier(d.tier)
	}
	return m, err
}

func (b *Book) followAlias(key string, followed []string) (*Model, error) {
	if slices.Contains(followed, key) {
		return nil, errAliasCycle
	}
	alias := b.aliases[key]
	m, err := b.resolve(fold(alias.value), append(followed, key))
	if m != nil {
		m.Alias = alias.name
	}
	return m, err
}
