package cursor

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
)

// arguments are a call's, in each of the spellings that were logged.
type arguments []*fastjson.Value

// text returns the first of keys that has a value.
func (a arguments) text(keys ...string) string {
	for _, spelling := range a {
		if text := ingest.FirstString(spelling, keys...); text != "" {
			return text
		}
	}
	return ""
}

func (a arguments) count(keys ...string) (n int64) {
	for _, spelling := range a {
		for _, key := range keys {
			n = cmp.Or(n, ingest.Count(spelling, key))
		}
	}
	return n
}

// operation knows tools by their names in transcripts and in the database.
func operation(name string, args arguments) event.Operation {
	path := args.text("path", "file_path", "target_file", "targetFile", "relativeWorkspacePath", "target_notebook", "target_directory", "targetDirectory")
	switch strings.TrimSuffix(name, "_v2") {
	case "Read", "ReadFile", "read_file":
		if first, last := args.count("start_line_one_indexed"), args.count("end_line_one_indexed_inclusive"); last >= first && first > 0 {
			return ingest.RangeOperation(path, first, last)
		}
		return ingest.ReadOperation(path, args.count("offset"), args.count("limit"))
	case "ApplyPatch", "apply_patch":
		op := ingest.PatchOperation([]byte(cmp.Or(args.text("patch", "input"), ingest.String(args[0]))))
		op.Target = cmp.Or(op.Target, path)
		return op
	case "StrReplace", "Edit", "MultiEdit", "EditNotebook", "Delete", "edit_file", "search_replace", "edit_notebook", "delete_file":
		return event.Operation{Kind: event.Edit, Target: path}
	case "Write", "write":
		return event.Operation{Kind: event.Write, Target: path}
	case "Shell", "run_terminal_cmd", "run_terminal_command":
		return ingest.ShellOperation(args.text("command"), args.text("working_directory", "cwd"))
	case "Grep", "rg", "Glob", "LS", "SemanticSearch", "grep", "grep_search", "ripgrep_raw_search", "codebase_search",
		"semantic_search_full", "file_search", "glob_file_search", "list_dir":
		return event.Operation{Kind: event.Search, Target: args.text("pattern", "query", "glob_pattern", "globPattern"), Detail: path}
	case "WebSearch", "WebFetch", "web_search", "web_fetch":
		return event.Operation{Kind: event.Web, Target: args.text("url", "search_term", "searchTerm")}
	case "Task", "task":
		return event.Operation{Kind: event.Spawn, Target: args.text("description"), Detail: args.text("subagent_type", "subagentType")}
	case "MCP", "CallMcpTool":
		return event.Operation{Kind: event.MCP, Target: strings.Trim(args.text("server")+"/"+args.text("toolName", "tool_name"), "/")}
	}
	if op, ok := ingest.MCPOperation(name); ok {
		return op
	}
	if strings.HasPrefix(name, "mcp_") || strings.HasPrefix(name, "mcp-") { // nothing marks where the server's name ends
		return event.Operation{Kind: event.MCP, Target: name[len("mcp_"):]}
	}
	return event.Operation{Kind: event.Other}
}
