package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	tomlServers = "mcp_servers"
	tomlHeader  = "[" + tomlServers + "." + name + "]"
)

// A tomlDocument is Codex's config. Only the lines of our own table are edited.
type tomlDocument struct {
	registration
	source source
	ours   any    // what stands under our name, or nil
	others []byte // everything else, in a canonical form
}

func parseTOML(r registration, s source) (*tomlDocument, error) {
	settings := make(map[string]any)
	if err := toml.Unmarshal(s.body, &settings); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			cause = fmt.Sprintf("line %d: %s", line, cause)
		}
		return nil, errors.New("not valid TOML: " + cause)
	}
	d := &tomlDocument{registration: r, source: s}
	if servers, ok := settings[tomlServers].(map[string]any); ok {
		d.ours = servers[name]
		if delete(servers, name); len(servers) == 0 {
			delete(settings, tomlServers)
		}
	}
	var err error
	d.others, err = toml.Marshal(settings)
	return d, err
}

func (d *tomlDocument) text() []byte { return d.source.withMark(d.source.body) }

func (d *tomlDocument) isEmpty() bool { return isBlank(d.source.body) }

func (d *tomlDocument) entries() []entry {
	if program, ok := d.isOurServer(d.ours); ok {
		return []entry{{Kind: serverEntry, Program: program, Value: d.ours}}
	}
	return nil
}

func (d *tomlDocument) register() (taken []string, err error) {
	body, newline := d.source.body, d.source.newline
	program, isOurs := d.isOurServer(d.ours)
	switch {
	case isOurs && program == d.program:
		return nil, nil
	case isOurs:
		_, command := d.locate()
		return nil, d.become(slices.Concat(body[:command.start], []byte(quoted(d.program)), body[command.end:]), d.program)
	case d.ours != nil:
		return []string{serverEntry}, nil
	}
	table := strings.Join([]string{tomlHeader, "command = " + quoted(d.program), `args = ["serve"]`}, newline)
	switch {
	case len(body) == 0:
		table += newline
	case bytes.HasSuffix(body, []byte("\n")):
		table = newline + table + newline
	default:
		table = newline + newline + table
	}
	return nil, d.become(slices.Concat(body, []byte(table)), d.program)
}

func (d *tomlDocument) unregister(document) error {
	if d.entries() == nil {
		return nil
	}
	body := slices.Clone(d.source.body)
	lines, _ := d.locate()
	for _, line := range slices.Backward(lines) {
		body = slices.Delete(body, line.start, line.end)
	}
	if !bytes.HasSuffix(d.source.body, []byte("\n")) {
		body = trimNewline(body)
	}
	return d.become(body, "")
}

// become accepts an edited body if it parses, registers program, and differs in nothing else.
func (d *tomlDocument) become(body []byte, program string) error {
	edited, err := parseTOML(d.registration, source{d.source.mark, body, d.source.newline})
	if err == nil {
		if got, _ := d.isOurServer(edited.ours); got == program && bytes.Equal(edited.others, d.others) {
			*d = *edited
			return nil
		}
	}
	return fmt.Errorf("%s is written in a form that leaves no place for a table %s", tomlServers, tomlHeader)
}

// A span is a range of bytes.
type span struct{ start, end int }

func spanOf(r unstable.Range) span { return span{int(r.Offset), int(r.Offset + r.Length)} }

// locate returns the lines of our table and those below it, each header with the
// blank line above it, and the value of its command.
func (d *tomlDocument) locate() (lines []span, command span) {
	var (
		body   = d.source.body
		parser unstable.Parser
		table  []string
	)
	for parser.Reset(body); parser.NextExpression(); {
		expression := parser.Expression()
		isHeader := expression.Kind != unstable.KeyValue
		if isHeader {
			table = nil
		}
		keys, at := slices.Clone(table), spanOf(expression.Raw)
		for key := expression.Key(); key.Next(); {
			if keys = append(keys, string(key.Node().Data)); isHeader {
				table, at = keys, spanOf(key.Node().Raw)
			}
		}
		if len(keys) < 2 || keys[0] != tomlServers || keys[1] != name {
			continue
		}
		if !isHeader && slices.Equal(keys[2:], []string{"command"}) {
			command = spanOf(expression.Value().Raw)
		}
		line := span{bytes.LastIndexByte(body[:at.start], '\n') + 1, len(body)}
		if n := bytes.IndexByte(body[at.end:], '\n'); n >= 0 {
			line.end = at.end + n + 1
		}
		if above := trimNewline(body[:line.start]); isHeader && bytes.HasSuffix(above, []byte("\n")) {
			line.start = len(above)
		}
		lines = append(lines, line)
	}
	return lines, command
}

func trimNewline(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
}
