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

// A changeLog rebuilds a chat from the changes made to it.
type changeLog struct {
	chat *fastjson.Value

	// removed holds the requests that were undone or edited away, but still billed.
	removed []*fastjson.Value
}

// decodeChangeLog reads a chat file of JSON lines. From time to time VS Code
// replaces them all by one, so the file is a document.
func decodeChangeLog(path string, data []byte, out *ingest.Recorder) error {
	var log changeLog
	var number int64
	for line := range bytes.Lines(data) {
		number++
		out.SetPosition(number)
		if change, err := fastjson.ParseBytes(line); err == nil {
			log.apply(change)
		} else if bytes.HasSuffix(line, []byte("\n")) && len(bytes.TrimSpace(line)) > 0 {
			out.Skip(line, "the line is not valid JSON")
		}
	}
	recordChat(path, log.chat, log.requests(), out)
	return nil
}

func (l *changeLog) apply(change *fastjson.Value) {
	kind, value := change.GetInt("kind"), change.Get("v")
	if kind == replaceAll && value != nil {
		l.chat = value
		return
	}
	var path []string
	for _, key := range change.GetArray("k") {
		if key.Type() == fastjson.TypeNumber {
			path = append(path, key.String())
		} else {
			path = append(path, ingest.String(key))
		}
	}
	if len(path) == 0 {
		return
	}
	parent, key := l.chat.Get(path[:len(path)-1]...), path[len(path)-1]
	if parent == nil || parent.Type() != fastjson.TypeObject && !parent.Exists(key) {
		return // the line that made its place was lost
	}
	switch kind {
	case setValue:
		parent.Set(key, value)
	case deleteValue:
		parent.Del(key)
	case pushItems:
		if parent.GetArray(key) == nil {
			parent.Set(key, new(fastjson.Arena).NewArray())
		}
		cut := push(parent.Get(key), change)
		if parent == l.chat && key == "requests" {
			l.removed = append(l.removed, cut...)
		}
	}
}

// push applies a change to array, and returns the items that it cut off.
func push(array, change *fastjson.Value) (cut []*fastjson.Value) {
	items := array.GetArray()
	length := len(items)
	if ingest.Has(change, "i") {
		length = min(length, int(ingest.Count(change, "i")))
	}
	cut = slices.Clone(items[length:])
	for i := len(items) - 1; i >= length; i-- {
		array.Del(strconv.Itoa(i))
	}
	for i, item := range change.GetArray("v") {
		array.SetArrayItem(length+i, item)
	}
	return cut
}

// requests returns the last form of every request that the chat ever had.
func (l *changeLog) requests() []*fastjson.Value {
	var requests []*fastjson.Value
	places := make(map[string]int)
	for _, request := range append(l.removed, l.chat.GetArray("requests")...) {
		id := ingest.String(request, "requestId")
		if i, seen := places[id]; seen {
			requests[i] = request
		} else {
			places[id], requests = len(requests), append(requests, request)
		}
	}
	return requests
}
