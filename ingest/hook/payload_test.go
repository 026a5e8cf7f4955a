package hook

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"observer/ingest"
)

// stillOpen stands for a pipe that would block.
type stillOpen struct{ t *testing.T }

func (s stillOpen) Read([]byte) (int, error) {
	s.t.Error("read past the payload")
	return 0, io.EOF
}

func TestReadPayloadStopsAtItsEnd(t *testing.T) {
	for _, text := range []string{`{"a":"b"}`, "\uFEFF" + `{"a":"b"}`, "\r\n" + `{"a":"b"}{"a":`} {
		payload, err := ReadPayload(io.MultiReader(iotest.OneByteReader(strings.NewReader(text)), stillOpen{t}))
		if got := ingest.String(payload, "a"); err != nil || got != "b" {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestReadPayloadHasALimit(t *testing.T) {
	if _, err := ReadPayload(strings.NewReader(`"` + strings.Repeat("x", maxPayloadBytes) + `"`)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestEveryRegisteredEventIsRecordedAndEveryToolRests(t *testing.T) {
	for tool, text := range map[string]string{
		"claude-code": `{"session_id":"s"}`,
		"codex":       `{"session_id":"s"}`,
		"gemini-cli":  `{"session_id":"s"}`,
		"cursor":      `{"conversation_id":"c","output_tokens":1}`,
	} {
		payload, _ := ReadPayload(strings.NewReader(text))
		rests := false
		for _, name := range Events(tool) {
			call := Decode(tool, name, payload, time.Now())
			if rests = rests || call.AtRest; call.Tool != tool || call.Record.IsEmpty() {
				t.Errorf("%s %s: got %+v", tool, name, call)
			}
		}
		if !rests {
			t.Errorf("no event of %s has its logs saved", tool)
		}
	}
}
