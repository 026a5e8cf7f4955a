package copilot

import (
	"bytes"
	"cmp"

	"github.com/valyala/fastjson"

	"observer/ingest"
)

// embedded parses the JSON that Chat keeps in strings. A value is valid until
// the next is parsed.
type embedded struct {
	parser fastjson.Parser
}

// arguments returns a call's arguments, or nil. A debug log cuts long ones, nearly
// always inside a string, and closing that saves those that come before it.
func (e *embedded) arguments(text []byte) *fastjson.Value {
	args, err := e.parser.ParseBytes(text)
	if err != nil {
		args, _ = e.parser.Parse(string(text) + `"}`)
	}
	return args
}

// result returns the text of a tool's result, which is plain or a rendered prompt.
func (e *embedded) result(text []byte) []byte {
	if bytes.HasPrefix(text, []byte(`{"node":`)) {
		if rendered, err := e.parser.ParseBytes(text); err == nil {
			return appendRendered(nil, rendered)
		}
	}
	return text
}

// reply returns the text in a list of messages as OpenTelemetry writes it.
func (e *embedded) reply(messages []byte) (text []byte) {
	list, _ := e.parser.ParseBytes(messages)
	for _, message := range list.GetArray() {
		for _, part := range message.GetArray("parts") {
			if string(part.GetStringBytes("type")) == "text" {
				text = append(text, part.GetStringBytes("content")...)
			}
		}
	}
	return text
}

// appendRendered appends the text of a tree of prompt elements.
func appendRendered(text []byte, node *fastjson.Value) []byte {
	if node == nil {
		return text
	}
	if node.Type() == fastjson.TypeString {
		return append(text, node.GetStringBytes()...)
	}
	if node.GetBool("lineBreakBefore") && len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	text = append(text, ingest.Text(node)...)
	for _, child := range node.GetArray("children") {
		text = appendRendered(text, child)
	}
	return appendRendered(text, cmp.Or(node.Get("node"), node.Get("value")))
}
