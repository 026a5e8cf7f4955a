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
	// The chat is built from parts of many lines, so they are parsed as one list.
	list := append(make([]byte, 0, len(data)+len("[,{}]")), '[')
	var number int64
	for line := range bytes.Lines(data) {
		number++
		out.SetPosition(number)
		if change := bytes.TrimSpace(line); checkJSON(path, change, out) == nil {
			list = append(append(list, change...), ',')
		} else if len(change) > 0 && bytes.HasSuffix(line, []byte("\n")) {
			out.Skip(change, "the line is not valid JSON")
		}
	}
	return ingest.JSON(replayChanges)(path, append(list, "{}]"...), out)
}

// checkJSON parses and does no more. Unlike [fastjson.ValidateBytes] it limits nesting.
var checkJSON = ingest.JSON(func(string, *fastjson.Value, *ingest.Recorder) error { return nil })

func replayChanges(path string, changes *fastjson.Value, out *ingest.Recorder) error {
	var log changeLog
	for _, change := range changes.GetArray() {
		log.apply(change)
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
