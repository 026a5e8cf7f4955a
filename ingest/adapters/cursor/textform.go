package cursor

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/internal/lazy"
)

var (
	textMarker   = lazy.Regexp(`(?m)^(?:(?:user|assistant|A): *$|\[(?:Thinking|Tool call|Tool result)\])`)
	textArgument = lazy.Regexp(`(?m)^  ([\w-]+): ?`)
)

// decodeTextTranscript reads the older form of transcript, which is plain text
// divided by markers. Tool results are left out of it but for their marker.
func decodeTextTranscript(path string, data []byte, out *ingest.Recorder) error {
	t := &transcript{path: path, witness: byTextTranscript}
	position := int64(0)
	eachSection(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), textMarker(), func(marker, body []byte) {
		position++
		out.SetPosition(position)
		firstLine, rest, _ := bytes.Cut(body, []byte("\n"))
		switch string(marker) {
		case "user:":
			t.prompt(body, out)
		case "assistant:", "A:":
			t.reply(body, out)
		case "[Thinking]":
			t.begin(out)
			out.Reasoning(out.Origin(t.Scope, t.At), t.id(int(position)))
		case "[Tool call]":
			t.call(string(bytes.TrimSpace(firstLine)), textArguments(rest), out)
		}
	})
	return nil
}

// textArguments makes an object of indented "name: value" lines. The first of a
// name stands, since a value of several lines can hold what looks like another.
func textArguments(lines []byte) *fastjson.Value {
	var arena fastjson.Arena
	object := arena.NewObject()
	eachSection(lines, textArgument(), func(marker, body []byte) {
		name, text := string(bytes.TrimSuffix(marker, []byte(":"))), string(bytes.TrimSpace(body))
		value := arena.NewString(text)
		if number, err := strconv.Atoi(text); err == nil && (name == "offset" || name == "limit") {
			value = arena.NewNumberInt(number)
		}
		if !object.Exists(name) {
			object.Set(name, value)
		}
	})
	return object
}

// eachSection visits each match of marker, trimmed, with the text up to the next.
func eachSection(text []byte, marker *regexp.Regexp, visit func(marker, body []byte)) {
	marks := append(marker.FindAllIndex(text, -1), []int{len(text)})
	for i, mark := range marks[:len(marks)-1] {
		visit(bytes.TrimSpace(text[mark[0]:mark[1]]), text[mark[1]:marks[i+1][0]])
	}
}
