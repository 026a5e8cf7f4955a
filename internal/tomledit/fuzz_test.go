package tomledit

import (
	"bytes"
	"fmt"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

// FuzzEdit checks that an edit leaves a valid document, in which only its key has changed.
func FuzzEdit(f *testing.F) {
	for _, text := range []string{
		"", "[a]\nb = 1 # why\n[a.c]\nd = [\n 1,\n]\n", "a = { b = 1, c = { d = 'x' } }", "a.b = 1\r\n[[x]]\r\ny = 2\r\n",
		"a = {\n  c = 1, # one\n  b = 2,\n}\n", "[ 'a' . \"c\" ]\n",
	} {
		f.Add([]byte(text), "a/b", "new")
		f.Add([]byte(text), "a/c/d", "\"\x7f\n")
	}
	f.Fuzz(func(t *testing.T, text []byte, path, value string) {
		var root map[string]any
		key := strings.Split(path, "/")
		if toml.Unmarshal(text, &root) != nil || bytes.HasPrefix(text, []byte("\uFEFF")) || len(key) < 2 || !utf8.ValidString(path) || !utf8.ValidString(value) {
			return
		}
		old, isReachable := valueAt(root, key)
		if !isReachable {
			return
		}
		want := leavesOf(t, text)
		maps.DeleteFunc(want, func(name, _ string) bool { return strings.HasPrefix(name+".", Name(key)+".") })
		if diff := cmp.Diff(want, leavesOf(t, Remove(text, key))); diff != "" {
			t.Fatal("Remove:", diff)
		}
		switch old.(type) {
		case map[string]any, []any: // a header may state those
		default:
			want[Name(key)] = value
			if diff := cmp.Diff(want, leavesOf(t, Set(text, key, value))); diff != "" {
				t.Fatal("Set:", diff)
			}
		}
	})
}

// valueAt returns what key leads to, and whether it does so through tables alone.
func valueAt(value any, key []string) (any, bool) {
	if value == nil || len(key) == 0 {
		return value, true
	}
	table, ok := value.(map[string]any)
	if !ok {
		return nil, false
	}
	return valueAt(table[key[0]], key[1:])
}

// leavesOf returns the values in a document that are not tables, by name.
func leavesOf(t *testing.T, text []byte) map[string]string {
	var root map[string]any
	if err := toml.Unmarshal(text, &root); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	leaves := make(map[string]string)
	var walk func(key []string, value any)
	walk = func(key []string, value any) {
		table, isTable := value.(map[string]any)
		if !isTable {
			leaves[Name(key)] = fmt.Sprint(value)
		}
		for name, child := range table {
			walk(append(key, name), child)
		}
	}
	walk(nil, root)
	return leaves
}
