package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/google/jsonschema-go/jsonschema"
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

// mendArguments makes calls of the named tool fit its schema where the intent is
// plain, since a refusal costs the agent a turn: null, or a count below the least,
// asks for the default, and a count above the most asks for the most.
func mendArguments(tool string, schema *jsonschema.Schema) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			var arguments map[string]any
			call, ok := request.GetParams().(*sdk.CallToolParamsRaw)
			if !ok || call == nil || call.Name != tool || json.Unmarshal(call.Arguments, &arguments) != nil {
				return next(ctx, method, request)
			}
			for name, rules := range schema.Properties {
				count, isNumber := arguments[name].(float64)
				switch isCount := isNumber && rules.Maximum != nil; {
				case arguments[name] == nil, isCount && count < *rules.Minimum:
					delete(arguments, name)
				case isCount:
					arguments[name] = min(count, *rules.Maximum)
				}
			}
			call.Arguments, _ = json.Marshal(arguments) // it came from JSON
			return next(ctx, method, request)
		}
	}
}
