package tomledit

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A span is a range of bytes.
type span struct{ start, end int }

func spanOf(r unstable.Range) span { return span{int(r.Offset), int(r.Offset + r.Length)} }

// A statement is a table header or a key-value pair, and where it is written.
type statement struct {
	span
	key        []string // from the top of the document
	depth      int      // how much of key names the table that it is written in
	valueStart int

	isHeader  bool
	isInline  bool // whether it stands between braces
	hasBraces bool // whether its value is an inline table
}

// statements returns those of a valid document in order, inline tables' included.
func statements(text []byte) []statement {
	var (
		all    []statement
		table  []string
		parser unstable.Parser
	)
	for parser.Reset(text); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			all = appendPair(all, text, node, table, false)
			continue
		}
		var at span
		table, at = keyOf(node)
		at.start = len(bytes.TrimRight(text[:at.start], "[ \t"))
		at.end = skip(text, skip(text, at.end, " \t"), "]")
		all = append(all, statement{span: at, key: table, depth: len(table), isHeader: true})
	}
	return all
}

func appendPair(all []statement, text []byte, node *unstable.Node, table []string, isInline bool) []statement {
	key, at := keyOf(node)
	pair := statement{
		span: spanOf(node.Raw), key: slices.Concat(table, key), depth: len(table), valueStart: skip(text, at.end, "= \t"),
		isInline: isInline, hasBraces: node.Value().Kind == unstable.InlineTable,
	}
	all = append(all, pair)
	for children := node.Value().Children(); pair.hasBraces && children.Next(); {
		all = appendPair(all, text, children.Node(), pair.key, true)
	}
	return all
}

// keyOf returns the key as node spells it, and where.
func keyOf(node *unstable.Node) (key []string, at span) {
	for parts := node.Key(); parts.Next(); {
		part := spanOf(parts.Node().Raw)
		if key == nil {
			at = part
		}
		key, at.end = append(key, string(parts.Node().Data)), part.end
	}
	return key, at
}

// isUnder reports whether s states key, or something below it.
func (s statement) isUnder(key []string) bool { return hasPrefix(s.key, key) }

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

// skip returns the first position from i on that holds none of chars.
func skip(text []byte, i int, chars string) int {
	return len(text) - len(bytes.TrimLeft(text[i:], chars))
}

func lineStart(text []byte, i int) int { return bytes.LastIndexByte(text[:i], '\n') + 1 }

// lineEnd returns the position after the line at i, its line break included.
func lineEnd(text []byte, i int) int {
	_, rest, _ := bytes.Cut(text[i:], []byte("\n"))
	return len(text) - len(rest)
}

func trimNewline(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
}
