package copilot

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
)

func newAction(origin event.Origin, name string, args *fastjson.Value) event.Action {
	hash := ingest.Hash(args)
	return event.Action{Origin: origin, Name: name, InputHash: hash, Operation: operation(name, args)}
}

func isShell(tool string) bool {
	return tool == "bash" || tool == "powershell" || tool == "run_in_terminal"
}

// operation knows the tools of the CLI and of Chat. Those that start with
// copilot_ are Chat's again, by the ids that it displays them under.
func operation(name string, args *fastjson.Value) event.Operation {
	arg := func(names ...string) string { return ingest.FirstString(args, names...) }
	if isShell(name) {
		return ingest.ShellOperation(arg("command"), "")
	}
	if name == "str_replace_editor" { // the CLI's file tools were once its commands
		name = arg("command")
	}
	switch name {
	case "view":
		return readLines(arg("path"), ingest.Count(args, "view_range", "0"), ingest.Count(args, "view_range", "1"))
	case "read_file", "view_image", "copilot_readFile":
		if ingest.Has(args, "startLine") {
			return readLines(arg("filePath"), ingest.Count(args, "startLine"), ingest.Count(args, "endLine"))
		}
		return ingest.ReadOperation(arg("filePath"), ingest.Count(args, "offset"), ingest.Count(args, "limit"))
	case "edit", "str_replace", "insert", "replace_string_in_file", "insert_edit_into_file", "edit_notebook_file",
		"copilot_replaceString", "copilot_multiReplaceString", "copilot_insertEdit", "copilot_applyPatch":
		return event.Operation{Kind: event.Edit, Target: arg("path", "filePath")}
	case "multi_replace_string_in_file":
		var files []string
		for _, replacement := range args.GetArray("replacements") {
			if file := ingest.String(replacement, "filePath"); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
		return ingest.FilesOperation(files, false)
	case "apply_patch": // the CLI passes the bare patch
		return ingest.PatchOperation(cmp.Or(args.Get("input"), args).GetStringBytes())
	case "create", "create_file", "copilot_createFile":
		return event.Operation{Kind: event.Write, Target: arg("path", "filePath")}
	case "run_task", "runTests":
		return event.Operation{Kind: event.Command, Target: cmp.Or(arg("id"), name)}
	case "grep", "rg", "glob", "grep_search", "file_search", "semantic_search", "list_dir",
		"copilot_findTextInFiles", "copilot_findFiles", "copilot_searchCodebase", "copilot_listDirectory":
		return event.Operation{Kind: event.Search, Target: arg("pattern", "query"), Detail: arg("path", "includePattern")}
	case "web_fetch", "web_search", "fetch_webpage", "copilot_fetchWebPage":
		return event.Operation{Kind: event.Web, Target: cmp.Or(ingest.String(args, "urls", "0"), arg("url", "query"))}
	case "task", "runSubagent", "search_subagent":
		return event.Operation{Kind: event.Spawn, Target: arg("description", "query"), Detail: arg("agent_type", "agentName")}
	}
	if rest, ok := strings.CutPrefix(name, "mcp_"); ok { // mcp_server_tool; a server's own underscores cannot be told apart
		return event.Operation{Kind: event.MCP, Target: strings.Replace(rest, "_", "/", 1)}
	}
	return event.Operation{Kind: event.Other, Target: arg("skill")}
}

func readLines(file string, first, last int64) event.Operation {
	op := ingest.ReadOperation(file, first, 0)
	op.LastLine = last
	return op
}

// embedded parses the JSON that Chat keeps in strings. A value is valid until
// the next is parsed.
type embedded struct {
	parser fastjson.Parser
}

// arguments returns a call's arguments, or nil. A debug log cuts long ones, nearly
// always inside a string, and closing that saves those that come before it.
func (e *embedded) arguments(text []byte) *fastjson.Value {
	args, err := e.parser.ParseBytes(text)
	if err != nil {
		args, _ = e.parser.Parse(string(text) + `"}`)
	}
	return args
}

// result returns the text of a tool's result, which is plain or a rendered prompt.
func (e *embedded) result(text []byte) []byte {
	if bytes.HasPrefix(text, []byte(`{"node":`)) {
		if rendered, err := e.parser.ParseBytes(text); err == nil {
			return appendRendered(nil, rendered)
		}
	}
	return text
}

// reply returns the text in a list of messages as OpenTelemetry writes it.
func (e *embedded) reply(messages []byte) (text []byte) {
	list, _ := e.parser.ParseBytes(messages)
	for _, message := range list.GetArray() {
		for _, part := range message.GetArray("parts") {
			if string(part.GetStringBytes("type")) == "text" {
				text = append(text, part.GetStringBytes("content")...)
			}
		}
	}
	return text
}

// appendRendered appends the text of a tree of prompt elements.
func appendRendered(text []byte, node *fastjson.Value) []byte {
	if node == nil {
		return text
	}
	if node.Type() == fastjson.TypeString {
		return append(text, node.GetStringBytes()...)
	}
	if node.GetBool("lineBreakBefore") && len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	text = append(text, ingest.Text(node)...)
	for _, child := range node.GetArray("children") {
		text = appendRendered(text, child)
	}
	return appendRendered(text, cmp.Or(node.Get("node"), node.Get("value")))
}
