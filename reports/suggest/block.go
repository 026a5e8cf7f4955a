package suggest

import (
	"errors"
	"fmt"
	"strings"
)

const (
	markerName  = "observer:suggest"
	startMarker = "<!-- " + markerName + ":start -->"
	endMarker   = "<!-- " + markerName + ":end -->"
	bom         = "\uFEFF"
)

// A document is an instruction file, cut at the block's markers.
//
// How the block is joined on records what was there, so that taking it out restores
// every byte: a blank line precedes it unless the file was made for it, and a line
// end follows it unless the file had none at its end.
type document struct {
	before, block, after string // block includes the markers, and is empty if there is none
	exists               bool
}

func parseDocument(text string, exists bool) (document, error) {
	if strings.Contains(text, "\x00") {
		return document{}, errors.New("it is not UTF-8 text")
	}
	markers := findMarkers(text)
	switch {
	case len(markers) == 0:
		return document{before: text, exists: exists}, nil
	case len(markers) == 2 && markers[0].text == startMarker && markers[1].text == endMarker:
		start, end := markers[0].offset, markers[1].offset+len(endMarker)
		return document{text[:start], text[start:end], text[end:], exists}, nil
	}
	return document{}, fmt.Errorf("the markers from line %d on are damaged or doubled; leave one %s and then one %s, each alone on its line, or delete them all",
		1+strings.Count(text[:markers[0].offset], "\n"), startMarker, endMarker)
}

// A marker is a line that is, or once was, one of the two markers.
type marker struct {
	offset int
	text   string
}

// findMarkers leaves out markers that are quoted as code, and prose that has only their name.
func findMarkers(text string) []marker {
	var markers []marker
	var fence string // that opened the current code block
	var beforeFence int
	body := strings.TrimPrefix(text, bom)
	offset := len(text) - len(body)
	for line := range strings.Lines(body) {
		trimmed := strings.TrimSpace(line)
		lead, rest, isNamed := strings.Cut(line, markerName)
		isMarker := isNamed && (strings.HasSuffix(strings.TrimSpace(lead), "<!--") || strings.Contains(rest, ":start") || strings.Contains(rest, ":end"))
		switch {
		case isMarker && strings.Count(lead, "`")%2 == 0:
			markers = append(markers, marker{offset, strings.TrimRight(line, "\r\n")})
		case fence == "" && (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")):
			if info := strings.TrimLeft(trimmed, trimmed[:1]); !strings.Contains(info, "`") {
				fence, beforeFence = strings.TrimSuffix(trimmed, info), len(markers)
			}
		case fence != "" && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "":
			fence, markers = "", markers[:beforeFence]
		}
		offset += len(line)
	}
	return markers
}

func (d document) String() string { return d.before + d.block + d.after }

// content returns the file's bytes, which are nil if there is no file.
func (d document) content() []byte {
	if !d.exists {
		return nil
	}
	return []byte(d.String())
}

// lineEnd returns how the block's lines end, or else the file's first.
func (d document) lineEnd() string {
	if line, _, found := strings.Cut(d.block+d.before, "\n"); found && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

// with returns the document with a block of the given lines.
func (d document) with(lines []string) document {
	eol := d.lineEnd()
	switch {
	case d.block != "":
	case !d.exists:
		d.after = eol
	case endsLine(d.before):
		d.before, d.after = d.before+eol, eol
	default:
		d.before += eol + eol
	}
	d.block, d.exists = startMarker+eol+strings.Join(lines, eol)+eol+endMarker, true
	return d
}

// without returns the document as it was before it had a block.
func (d document) without() document {
	if d.block == "" {
		return d
	}
	eol := d.lineEnd()
	after, endedLine := strings.CutPrefix(d.after, eol)
	before, hadGap := strings.CutSuffix(d.before, eol)
	switch {
	case !hadGap || !endsLine(before):
		before = d.before
	case !endedLine && after == "":
		before = strings.TrimSuffix(before, eol)
	}
	return document{before: before + after, exists: d.before+after != ""}
}

func endsLine(text string) bool { return text == "" || text == bom || strings.HasSuffix(text, "\n") }
