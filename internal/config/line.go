package config

import (
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineOf returns the line of a valid document that first mentions k or a key
// under it. The decoder keeps no positions, so this parses the document again.
func lineOf(document []byte, k key) int {
	var p unstable.Parser
	p.Reset(document)
	var table key
	for p.NextExpression() {
		node := p.Expression()
		if node.Kind != unstable.KeyValue {
			table = nil
		}
		if at, ok := findKey(node, table, k); ok {
			return p.Shape(at).Start.Line
		}
		if node.Kind != unstable.KeyValue {
			table, _ = keyOf(node, nil)
		}
	}
	return 0
}

// findKey looks for want in a table header or key-value pair, inline tables included.
func findKey(node *unstable.Node, parent, want key) (unstable.Range, bool) {
	k, at := keyOf(node, parent)
	if len(k) >= len(want) {
		return at, slices.Equal(k[:len(want)], want)
	}
	if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
		for pairs := node.Value().Children(); pairs.Next(); {
			if at, ok := findKey(pairs.Node(), k, want); ok {
				return at, true
			}
		}
	}
	return unstable.Range{}, false
}

// keyOf returns node's full key and where it is written.
func keyOf(node *unstable.Node, parent key) (k key, at unstable.Range) {
	k = parent
	for parts := node.Key(); parts.Next(); {
		k, at = k.child(string(parts.Node().Data)), parts.Node().Raw
	}
	return k, at
}
