package copilot

import (
	"bytes"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"observer/ingest"
)

// A changeLog sorts the changes made to a chat by the request that they belong to, so
// that only one of those need be parsed at a time.
type changeLog struct {
	chat     draft // without its requests
	requests []draft
	removed  []draft // requests that were undone or edited away, but still billed
}

// decodeChangeLog reads a chat file of JSON lines. From time to time VS Code
// replaces them all by one, so the file is a document.
func decodeChangeLog(path string, data []byte, out *ingest.Recorder) error {
	var log changeLog
	var number int64
	for line := range bytes.Lines(data) {
		number++
		out.SetPosition(number)
		text := bytes.TrimSpace(line)
		err := ingest.JSONList(requestsIn(text), func(_ string, change *fastjson.Value, requests [][]byte, _ *ingest.Recorder) error {
			log.add(text, change, draftsOf(requests))
			return nil
		})(path, text, out)
		if err != nil && len(text) > 0 && bytes.HasSuffix(line, []byte("\n")) {
			out.Skip(text, "the line is not valid JSON")
		}
	}
	recordChat(path, log.chat.build(new(fastjson.Parser), 0), log.everyRequest(), out)
	return nil
}

// requestsIn says where a change has its list of requests, should it have one.
func requestsIn(change []byte) string {
	if path := gjson.GetBytes(change, "k").Array(); len(path) == 1 && path[0].Str == "requests" {
		return "v"
	}
	return "v.requests"
}

// add takes in a change, given also as text, and the requests that were cut out of it.
func (l *changeLog) add(text []byte, change *fastjson.Value, requests []draft) {
	switch kind, path := change.GetInt("kind"), pathOf(change); {
	case kind == replaceAll && change.Exists("v"):
		l.chat = draft{change.Get("v").MarshalTo(nil)}
		l.replaceFrom(0, requests)
	case len(path) == 0 || l.chat == nil:
	case path[0] != "requests":
		l.chat = append(l.chat, text)
	case len(path) == 1 && kind == pushItems:
		l.replaceFrom(keptBy(change, len(l.requests)), requests)
	case len(path) == 1:
		l.replaceFrom(0, requests)
	default:
		switch i, err := strconv.Atoi(path[1]); {
		case err != nil || i < 0 || i >= len(l.requests): // the line that made its place was lost
		case len(path) > requestDepth:
			l.requests[i] = append(l.requests[i], text)
		case kind == setValue && change.Exists("v"):
			l.removed, l.requests[i] = append(l.removed, l.requests[i]), draft{change.Get("v").MarshalTo(nil)}
		}
	}
}

func (l *changeLog) replaceFrom(first int, requests []draft) {
	l.removed = append(l.removed, l.requests[first:]...)
	l.requests = append(l.requests[:first], requests...)
}

// everyRequest returns the last form of every request that the chat ever had.
func (l *changeLog) everyRequest() (requests []draft) {
	places := make(map[string]int)
	for _, request := range append(l.removed, l.requests...) {
		id := gjson.GetBytes(request[0], "requestId").Str
		if i, seen := places[id]; seen && id != "" {
			requests[i] = request
		} else {
			places[id], requests = len(requests), append(requests, request)
		}
	}
	return requests
}
