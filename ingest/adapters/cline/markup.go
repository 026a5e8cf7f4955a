package cline

import (
	"bytes"

	"github.com/valyala/fastjson"
)

// What these tools write looks like XML, but nothing in it is escaped, so it is
// searched for known tags rather than parsed.

const environmentTag = "<environment_details>"

// between returns what is between the first open in text and the next end, or nil.
func between(text []byte, open, end string) []byte {
	_, rest, _ := bytes.Cut(text, []byte(open))
	if inside, _, ok := bytes.Cut(rest, []byte(end)); ok {
		return inside
	}
	return nil
}

// element returns the trimmed content of the first element called name, or nil.
func element(text []byte, name string) []byte {
	return bytes.TrimSpace(between(text, "<"+name+">", "</"+name+">"))
}

// environment returns the details that the tool put at the end of a user's message, or nil.
func environment(message *fastjson.Value) []byte {
	text := message.GetStringBytes("content")
	if blocks := message.GetArray("content"); len(blocks) > 0 {
		text = blocks[len(blocks)-1].GetStringBytes("text")
	}
	if string(message.GetStringBytes("role")) != "user" {
		return nil
	}
	_, details, _ := bytes.Cut(text, []byte(environmentTag))
	return details
}

// cutCall cuts text around its first XML tool call. Name is empty if there is none.
func cutCall(text []byte) (before []byte, name string, body, after []byte) {
	const longestName = 32
	for rest := text; ; {
		_, tag, found := bytes.Cut(rest, []byte("<"))
		if !found {
			return text, "", nil, nil
		}
		rest = tag
		word, _, _ := bytes.Cut(tag[:min(len(tag), longestName)], []byte(">"))
		if _, known := taskTools[string(word)]; !known || len(word) == len(tag) {
			continue
		}
		body, after, closed := bytes.Cut(tag[len(word)+1:], []byte("</"+string(word)+">"))
		if !closed { // the reply was interrupted
			return text, "", nil, nil
		}
		return text[:len(text)-len(tag)-1], string(word), body, after
	}
}

// cutResultHeading takes a heading such as "[read_file for 'a.go'] Result:" off
// text. Name is the tool's, and is empty if there is no heading.
func cutResultHeading(text []byte) (name string, rest []byte) {
	if bytes.HasPrefix(text, []byte("[")) {
		if heading, rest, ok := bytes.Cut(text[1:], []byte("] Result:")); ok {
			tool, _, _ := bytes.Cut(heading, []byte(" "))
			return string(tool), bytes.TrimLeft(rest, "\n")
		}
	}
	return "", text
}

// userWords returns what the user typed of a text in a user's message. Without
// tags to mark it, that is all of the text.
func userWords(text []byte) (words []byte, isMarked bool) {
	if bytes.HasPrefix(text, []byte("<user_input")) {
		return between(text, ">", "</user_input>"), true
	}
	for _, name := range []string{"task", "user_message", "feedback", "answer"} {
		if words := element(text, name); len(words) > 0 {
			return words, true
		}
	}
	return text, false
}
