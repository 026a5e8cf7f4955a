package compress

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var on = Settings{Enabled: true, Kinds: []string{"json", "logs", "text"}, MaxShare: 0.85}

type api int

const (
	anthropic api = iota
	chat
	responses
)

var apis = []api{anthropic, chat, responses}

// A conversation builds the requests of a client. Their spacing and escapes are
// those of no encoder, so that any encoding again would show.
type conversation struct {
	api     api
	session string
	items   []string
}

// A use is a tool call with its result.
type use struct{ id, tool, input, output string }

func quoted(s string) string {
	text, _ := json.Marshal(s)
	return strings.ReplaceAll(string(text), "é", `\u00E9`)
}

func (c *conversation) say(text string) {
	c.items = append(c.items, fmt.Sprintf(`{ "role":"user" , "content": %s}`, quoted(text)))
}

func (c *conversation) answer() {
	c.items = append(c.items, `{"role": "assistant", "content": "Caf\u00E9 <done> 1.50"}`)
}

func (c *conversation) use(uses ...use) {
	var calls, results []string
	for _, u := range uses {
		id, tool, output := quoted(u.id), quoted(u.tool), quoted(u.output)
		switch c.api {
		case anthropic:
			calls = append(calls, fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":%s}`, id, tool, u.input))
			results = append(results, fmt.Sprintf(`{"content":[{"type":"image","source":{"data":"QUJD"}}, {"text":%s,"type":"text"}],"tool_use_id":%s,`+
				`"type":"tool_result","cache_control":{"type":"ephemeral"}}`, output, id))
		case chat:
			calls = append(calls, fmt.Sprintf(`{"id":%s,"function":{"name":%s,"arguments":%s}}`, id, tool, quoted(u.input)))
			results = append(results, fmt.Sprintf(`{"role":"tool","tool_call_id":%s,"content": %s }`, id, output))
		case responses:
			calls = append(calls, fmt.Sprintf(`{"type":"function_call","call_id":%s,"name":%s,"arguments":%s}`, id, tool, quoted(u.input)))
			results = append(results, fmt.Sprintf(`{"type":"function_call_output","call_id":%s,"output":%s}`, id, output))
		}
	}
	switch joined := strings.Join(calls, ","); c.api {
	case anthropic:
		calls = []string{`{"role":"assistant","content":[{"type":"thinking","thinking":"Hm.","signature":"Eq\/=="},` + joined + `]}`}
		results = []string{`{"role":"user","content":[` + strings.Join(results, ",") + `]}`}
	case chat:
		calls = []string{`{"role":"assistant","content":null,"tool_calls":[` + joined + `]}`}
	case responses:
		calls = append([]string{`{"type":"reasoning","encrypted_content":"gAAA\/"}`}, calls...)
	}
	c.items = append(append(c.items, calls...), results...)
}

const bodyEnd = "\n], \"temperature\": 1.0 }"

func (c *conversation) body() []byte {
	list, session := "messages", `"prompt_cache_key":`+quoted(c.session)
	switch c.api {
	case anthropic:
		session = `"metadata":{"user_id":` + quoted(c.session) + `}`
	case responses:
		list = "input"
	}
	return fmt.Appendf(nil, ` {"model":"m", %s, %q : [%s%s`, session, list, strings.Join(c.items, ",\n"), bodyEnd)
}

// lastOutput returns the last result in a body.
func (c *conversation) lastOutput(body []byte) string {
	paths := []string{"messages|@reverse|0.content|@reverse|0.content.1.text", "messages|@reverse|0.content", "input|@reverse|0.output"}
	return gjson.GetBytes(body, paths[c.api]).Str
}

// sent returns what the model is sent of u, in a conversation that begins with prompt.
func sent(t *testing.T, compressor *Compressor, api api, prompt string, u use) string {
	t.Helper()
	c := conversation{api: api, session: t.Name()}
	c.say(prompt)
	compressor.Rewrite(c.body())
	c.use(u)
	body, _ := compressor.Rewrite(c.body())
	return c.lastOutput(body)
}

func bash(command, output string) use {
	return use{"toolu_0123456789abcdef", "Bash", `{"command":` + quoted(command) + `}`, output}
}

// numbered returns a line for each number from first to last.
func numbered(format string, first, last int) string {
	var text strings.Builder
	for i := first; i <= last; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

const logLine = "12:00:01 INFO worker copied batch n%d to the café\n"

func logOf(lines int) string { return numbered(logLine, 1, lines) }

const jsonItem = `{"id":%d,"state":"open","error":null,"note":"one of many"},`

func jsonOf(items int) string { return `{"rows":[` + numbered(jsonItem, 1, items) + `{"id":0}]}` }

// proseOf returns lines that differ in plain words.
func proseOf(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "This paragraph is about the %c%c valley, and about the people who live in it.\n", 'a'+i/26%26, 'a'+i%26)
	}
	return text.String()
}
