package cursor

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/valyala/fastjson"

	"observer/ingest"
)

// workspaces knows the folders whose windows list a conversation.
type workspaces struct {
	dir     string
	folders map[string]string // by conversation; read when first needed
}

func (w *workspaces) folderOf(db *ingest.Snapshot, conversation string) string {
	if w.folders == nil {
		w.folders = make(map[string]string)
		entries, _ := os.ReadDir(w.dir) // without them, paths tell the folder
		for _, entry := range entries {
			w.read(db, filepath.Join(w.dir, entry.Name()))
		}
	}
	return w.folders[conversation]
}

func (w *workspaces) read(db *ingest.Snapshot, dir string) {
	folder := pathOfURI(ingest.String(ingest.CompanionJSON(filepath.Join(dir, "workspace.json")), "folder"))
	if folder == "" {
		return
	}
	for _, key := range []string{"composer.composerData", "composer.composerHeaders"} {
		list, _ := fastjson.ParseBytes(db.WorkspaceState(filepath.Join(dir, "state.vscdb"), key))
		for _, composer := range list.GetArray("allComposers") {
			w.folders[ingest.String(composer, "composerId")] = folder
		}
	}
}

// pathOfURI returns the path in a local or remote URI, as its own system spells it.
func pathOfURI(uri string) string {
	_, rest, _ := strings.Cut(uri, "://")
	start := strings.IndexByte(rest, '/')
	if start < 0 {
		return ""
	}
	path, _ := url.PathUnescape(rest[start:]) // url.Parse refuses hosts such as wsl%2BUbuntu
	if len(path) > 2 && path[2] == ':' {
		return strings.ReplaceAll(path[1:], "/", `\`)
	}
	return path
}
