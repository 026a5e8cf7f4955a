package ingest

// WorkspaceState returns what an editor of the VS Code family keeps under key in
// the state.vscdb of a workspace, or nil if that cannot be read. It is not for
// the global file of that name, which holds the user's account.
func (s *Snapshot) WorkspaceState(path, key string) []byte {
	item := workspaceItem{key: key}
	uri, _ := readOnlyURI(path)
	_ = Database{Tables: []string{"ItemTable"}}.decode(s.ctx, uri, s.reading, &item) // it only adds detail
	return item.value
}

type workspaceItem struct {
	key   string
	value []byte
}

func (w *workspaceItem) Decode(db *Snapshot, _ *Recorder) error {
	return db.tx.QueryRowContext(db.ctx, "select value from ItemTable where key = ?", w.key).Scan(&w.value)
}
