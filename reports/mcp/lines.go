package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const maxLineBytes = 1 << 20

// wellFormed passes on the lines of in that are messages, and answers the others
// on out. The SDK would end the session at the first of them.
func wellFormed(in io.Reader, out io.Writer) io.ReadCloser {
	messages, pass := io.Pipe()
	go func() {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxLineBytes)
		lines.Split(cutLongLines())
		var err error
		batched := make(batchedIDs)
		for err == nil && lines.Scan() {
			switch line := bytes.TrimSpace(lines.Bytes()); {
			case len(lines.Bytes()) == maxLineBytes:
				err = refuse(out, jsonrpc.CodeInvalidRequest, "the line is longer than 1 MB")
			case len(line) == 0:
			case !json.Valid(line):
				err = refuse(out, jsonrpc.CodeParseError, "the line is not JSON")
			case !isMessage(line) && !batched.admit(line):
				err = refuse(out, jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message, nor a batch of them with new ids")
			default:
				_, err = fmt.Fprintf(pass, "%s\n", line)
			}
		}
		pass.CloseWithError(cmp.Or(err, lines.Err()))
	}()
	return messages
}

// cutLongLines is [bufio.ScanLines], but of a line that fills the buffer it gives that much, and drops the rest.
func cutLongLines() bufio.SplitFunc {
	isCut := false
	return func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		isFull := advance == 0 && len(data) == maxLineBytes
		if isFull {
			advance, line = len(data), data
		}
		if advance > 0 {
			if isCut {
				line = line[:0]
			}
			isCut = isFull
		}
		return advance, line, err
	}
}

func isMessage(text json.RawMessage) bool {
	_, err := jsonrpc.DecodeMessage(text)
	return err == nil
}

// batchedIDs are those of the requests that came in batches, which early versions of the protocol allow.
type batchedIDs map[jsonrpc.ID]bool

// admit reports whether text is a list of messages in which no request has an id that was used before.
func (used batchedIDs) admit(text []byte) bool {
	var items []json.RawMessage
	if json.Unmarshal(text, &items) != nil {
		return false
	}
	for _, item := range items {
		message, err := jsonrpc.DecodeMessage(item)
		if err != nil {
			return false
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			if used[request.ID] {
				return false
			}
			used[request.ID] = true
		}
	}
	return len(items) > 0
}

func refuse(out io.Writer, code int, message string) error {
	_, err := fmt.Fprintf(out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}
