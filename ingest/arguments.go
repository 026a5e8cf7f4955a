package ingest

import (
	"strings"

	"github.com/valyala/fastjson"

	"observer/internal/scrub"
)

// layOutArguments returns a call's input, scrubbed, with a line per argument and text
// as text. Some logs have it as JSON in a string, and some have none.
func layOutArguments(input *fastjson.Value) string {
	if input == nil || input.Type() == fastjson.TypeNull {
		return ""
	}
	raw := input.GetStringBytes()
	if input.Type() != fastjson.TypeString {
		raw = input.MarshalTo(nil)
	}
	scrubbed := scrub.String(string(raw)) // while names and quotes still mark the secrets
	arguments, _ := fastjson.Parse(scrubbed)
	if arguments.GetObject() == nil {
		return scrubbed
	}
	var lines []string
	arguments.GetObject().Visit(func(name []byte, value *fastjson.Value) {
		text, separator := string(value.GetStringBytes()), ": "
		if text == "" {
			text = value.String()
		} else if strings.Contains(text, "\n") {
			separator = ":\n"
		}
		lines = append(lines, string(name)+separator+text)
	})
	return strings.Join(lines, "\n")
}
