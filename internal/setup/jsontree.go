package setup

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A node is a JSON value with the space and comments around it.
type node = hujson.Value

// member returns the value that keys lead to, or nil. Of two members with one
// name the last counts, as it does for the tools.
func member(v *node, keys ...string) *node {
	if v == nil || len(keys) == 0 {
		return v
	}
	for _, c := range slices.Backward(children(v)) {
		if c.head != c.value && stringOf(c.head) == keys[0] {
			return member(c.value, keys[1:]...)
		}
	}
	return nil
}

// A child is a member or an element. Its head is its name, or else its value.
type child struct{ head, value *node }

func children(v *node) []child {
	if v == nil {
		return nil
	}
	var all []child
	switch parent := v.Value.(type) {
	case *hujson.Object:
		for i := range parent.Members {
			all = append(all, child{&parent.Members[i].Name, &parent.Members[i].Value})
		}
	case *hujson.Array:
		for i := range parent.Elements {
			all = append(all, child{&parent.Elements[i], &parent.Elements[i]})
		}
	}
	return all
}

// closing returns the space and comments before an object's or array's closing bracket.
func closing(parent *node) *hujson.Extra {
	if object, ok := parent.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &parent.Value.(*hujson.Array).AfterExtra
}

// stringOf returns the string that v is, or else "".
func stringOf(v *node) string {
	if v == nil || v.Value.Kind() != '"' {
		return ""
	}
	return v.Value.(hujson.Literal).String()
}

func isNull(v *node) bool { return v.Value.Kind() == 'n' }

func decode(v *node) (value any) {
	if v != nil {
		standard := v.Clone()
		standard.Minimize()
		_ = json.Unmarshal(standard.Pack(), &value) // it has been parsed once already
	}
	return value
}

// quoted returns text as a string of JSON, which is one of TOML too.
func quoted(text string) string { return string(hujson.String(text)) }

// splitLastLine cuts extra before the line break and indent that it ends with, if it does.
func splitLastLine(extra hujson.Extra) (comments, last hujson.Extra) {
	comments, ok := bytes.CutSuffix(bytes.TrimRight(extra, " \t"), []byte("\n"))
	if !ok {
		return extra, nil
	}
	comments = bytes.TrimSuffix(comments, []byte("\r"))
	return comments, extra[len(comments):]
}

// A style is how a file is laid out. With no indent, it is all on one line.
type style struct{ newline, indent string }

// lineAt returns what starts a line at a depth of nesting.
func (s style) lineAt(depth int) string {
	if s.indent == "" {
		return ""
	}
	return s.newline + strings.Repeat(s.indent, depth)
}

// appendChild adds value, which is valid JSON, to the end of a parent at depth.
// Key is ignored for an array. A comment stays on the line that it was on, and
// a trailing comma is there afterwards only if it was before.
func (s style) appendChild(parent *node, depth int, key, value string) {
	siblings, end := children(parent), closing(parent)
	comments, last := splitLastLine(*end)
	switch {
	case last == nil && len(siblings) > 0: // all on one line
		s.indent = ""
		if isBlank(comments) {
			comments, last = nil, comments
		}
	case last == nil:
		last = hujson.Extra(s.lineAt(depth))
	case s.indent == "":
		comments, last = *end, nil
	}
	*end = last

	var text bytes.Buffer
	if s.indent == "" {
		_ = json.Compact(&text, []byte(value))
	} else {
		_ = json.Indent(&text, []byte(value), strings.Repeat(s.indent, depth+1), s.indent)
	}
	added, _ := hujson.Parse(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(s.newline)))
	if len(siblings) > 0 && siblings[len(siblings)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{}
	}
	lead := slices.Concat(comments, hujson.Extra(s.lineAt(depth+1)))
	switch parent := parent.Value.(type) {
	case *hujson.Object:
		if s.indent != "" {
			added.BeforeExtra = hujson.Extra(" ")
		}
		parent.Members = append(parent.Members, hujson.ObjectMember{Name: node{BeforeExtra: lead, Value: hujson.String(key)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = lead
		parent.Elements = append(parent.Elements, added)
	}
}

// removeChild undoes [style.appendChild], wherever value now stands. The comments around it stay.
func removeChild(parent, value *node) {
	siblings := children(parent)
	i := slices.IndexFunc(siblings, func(c child) bool { return c.value == value })
	next := closing(parent)
	if i+1 < len(siblings) {
		next = &siblings[i+1].head.BeforeExtra
	}
	rest := *next
	if !isBlank(value.AfterExtra) {
		rest = slices.Concat(value.AfterExtra, rest)
	}
	comments, last := splitLastLine(siblings[i].head.BeforeExtra)
	switch {
	case isBlank(comments) && last == nil:
		comments = nil
	case !isBlank(comments) && !bytes.HasPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n")):
		comments = slices.Concat(comments, last) // or a line comment would swallow the rest
	}
	*next = slices.Concat(comments, rest)
	if i > 0 && i+1 == len(siblings) { // the last value has a comma if its AfterExtra is not nil
		if previous := siblings[i-1].value; value.AfterExtra == nil {
			*next, previous.AfterExtra = slices.Concat(previous.AfterExtra, *next), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	if len(siblings) == 1 && isBlank(*next) {
		*next = nil
	}
	switch parent := parent.Value.(type) {
	case *hujson.Object:
		parent.Members = slices.Delete(parent.Members, i, i+1)
	case *hujson.Array:
		parent.Elements = slices.Delete(parent.Elements, i, i+1)
	}
}

func isBlank(text []byte) bool { return len(bytes.Trim(text, " \t\r\n")) == 0 }
