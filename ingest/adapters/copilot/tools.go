package copilot

import (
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
		return ingest.RangeOperation(arg("path"), ingest.Count(args, "view_range", "0"), ingest.Count(args, "view_range", "1"))
	case "read_file", "view_image", "copilot_readFile":
		if ingest.Has(args, "startLine") {
			return ingest.RangeOperation(arg("filePath"), ingest.Count(args, "startLine"), ingest.Count(args, "endLine"))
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
	if rest, ok := strings.CutPrefix(name, "mcp_"); ok {
		return ingest.ServerOperation(rest, "_")
	}
	return event.Operation{Kind: event.Other, Target: arg("skill")}
}
