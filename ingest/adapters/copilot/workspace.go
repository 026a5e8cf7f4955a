package copilot

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"observer/ingest"
)

// workspaceFiles returns the file that describes the workspace whose storage
// holds the log at path, if it is in one.
func workspaceFiles(path string) []string {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if folderName(dir) == "workspaceStorage" {
			return []string{filepath.Join(dir, "workspace.json")}
		}
	}
	return nil
}

// workspaceFolder returns the folder that was open in the window that wrote the
// log at path, or "". Of a workspace of several, it is where that was saved.
func workspaceFolder(path string) string {
	for _, file := range workspaceFiles(path) {
		workspace := ingest.CompanionJSON(file)
		if saved := ingest.String(workspace, "workspace"); strings.HasSuffix(saved, ".code-workspace") {
			return uriPath(saved[:strings.LastIndexByte(saved, '/')+1])
		}
		if folder := ingest.String(workspace, "folder"); folder != "" {
			return uriPath(folder)
		}
	}
	return ""
}

// sessionLogs maps the sessions in an editor's workspaces to one of their logs.
func sessionLogs(userDir string) map[string]string {
	logs := make(map[string]string)
	for _, pattern := range []string{"workspaceStorage/*/GitHub.copilot-chat/*/*", "workspaceStorage/*/chatSessions/*"} {
		names, _ := fs.Glob(os.DirFS(userDir), pattern) // fails only for a bad pattern
		for _, name := range names {
			logs[stem(name)] = filepath.Join(userDir, name)
		}
	}
	return logs
}

// uriPath returns the path in a local or remote URI, or "". The standard parser
// refuses the escapes in a remote's host name.
func uriPath(uri string) string {
	_, rest, _ := strings.Cut(uri, "://")
	_, escaped, hasPath := strings.Cut(rest, "/")
	path, err := url.PathUnescape(escaped)
	if !hasPath || err != nil {
		return ""
	}
	return nativePath("/" + path)
}

// nativePath spells the path of a URI as its own system does: /c:/x/ is c:\x.
func nativePath(path string) string {
	path = strings.TrimSuffix(path, "/")
	if len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return strings.ReplaceAll(path[1:], "/", `\`)
	}
	return path
}
