package cursor

import (
	"os"
	"path/filepath"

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
	folder := ingest.URIPath(ingest.String(ingest.CompanionJSON(filepath.Join(dir, "workspace.json")), "folder"))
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
