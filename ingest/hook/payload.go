package hook

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/valyala/fastjson"
)

const maxPayloadBytes = 16 << 20

// ReadPayload returns the first JSON value in r. It does not wait for the end of r,
// which a tool that is shutting down may leave open.
func ReadPayload(r io.Reader) (*fastjson.Value, error) {
	input := bufio.NewReader(io.LimitReader(r, maxPayloadBytes))
	if first, _, err := input.ReadRune(); err == nil && first != '\uFEFF' {
		_ = input.UnreadRune() // cannot fail after a read
	}
	var payload json.RawMessage
	if err := json.NewDecoder(input).Decode(&payload); err != nil {
		return nil, fmt.Errorf("want a JSON value of up to %d MB on stdin: %w", maxPayloadBytes>>20, err)
	}
	return fastjson.ParseBytes(payload)
}
