package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// wellFormed passes on the lines of in that are messages, and answers the others
// on out. The SDK would end the session at the first of them.
func wellFormed(in io.Reader, out io.Writer) io.ReadCloser {
	messages, pass := io.Pipe()
	go func() {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, sdk.DefaultMaxLineLength)
		var err error
		for err == nil && lines.Scan() {
			line := bytes.TrimSpace(lines.Bytes())
			switch _, invalid := jsonrpc.DecodeMessage(line); {
			case len(line) == 0:
			case !json.Valid(line):
				err = refuse(out, jsonrpc.CodeParseError, "the line is not JSON")
			case invalid != nil && line[0] != '[': // a batch is the SDK's to judge
				err = refuse(out, jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
			default:
				_, err = fmt.Fprintf(pass, "%s\n", line)
			}
		}
		pass.CloseWithError(cmp.Or(err, lines.Err()))
	}()
	return messages
}

func refuse(out io.Writer, code int, message string) error {
	_, err := fmt.Fprintf(out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message)
	return err
}
