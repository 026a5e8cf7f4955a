package copilot

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"observer/ingest"
)

// The kinds of change. Each but the first has the path of its place in k.
const (
	replaceAll = iota
	setValue
	pushItems // after cutting the array to length i
	deleteValue
)

// A draft is a part of a chat as text: its first form, and then the changes made to it.
type draft [][]byte

// requestDepth is how many keys of a change's path lead to a request.
const requestDepth = 2

// build returns the last form of a draft that lies at a depth in its chat, or nil if
// that is not JSON. It is valid until parser is next used.
func (d draft) build(parser *fastjson.Parser, depth int) *fastjson.Value {
	// The result is made from parts of many texts, so they are parsed as one list.
	list, _ := parser.ParseBytes(slices.Concat([]byte("["), bytes.Join(d, []byte(",")), []byte("]")))
	parts := list.GetArray()
	if len(parts) == 0 {
		return nil
	}
	for _, change := range parts[1:] {
		apply(change, parts[0], pathOf(change)[depth:])
	}
	return parts[0]
}

func pathOf(change *fastjson.Value) (path []string) {
	for _, key := range change.GetArray("k") {
		if key.Type() == fastjson.TypeNumber {
			path = append(path, key.String())
		} else {
			path = append(path, ingest.String(key))
		}
	}
	return path
}

// apply makes a change at a path below root.
func apply(change, root *fastjson.Value, path []string) {
	parent, key := root.Get(path[:len(path)-1]...), path[len(path)-1]
	if parent == nil || parent.Type() != fastjson.TypeObject && !parent.Exists(key) {
		return // the line that made its place was lost
	}
	switch change.GetInt("kind") {
	case setValue:
		parent.Set(key, change.Get("v"))
	case deleteValue:
		parent.Del(key)
	case pushItems:
		if parent.GetArray(key) == nil {
			parent.Set(key, new(fastjson.Arena).NewArray())
		}
		push(change, parent.Get(key))
	}
}

func push(change, array *fastjson.Value) {
	length := len(array.GetArray())
	for kept := keptBy(change, length); length > kept; length-- {
		array.Del(strconv.Itoa(length - 1))
	}
	for i, item := range change.GetArray("v") {
		array.SetArrayItem(length+i, item)
	}
}

// keptBy returns how many of an array's items a push leaves in place.
func keptBy(push *fastjson.Value, length int) int {
	if ingest.Has(push, "i") {
		return min(length, int(ingest.Count(push, "i")))
	}
	return length
}

func draftsOf(texts [][]byte) []draft {
	drafts := make([]draft, len(texts))
	for i, text := range texts {
		drafts[i] = draft{text}
	}
	return drafts
}
