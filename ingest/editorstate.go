package ingest

import "database/sql"

// WorkspaceState returns what an editor of the VS Code family keeps under key in
// the state.vscdb of a workspace, or nil if that cannot be read. It is not for
// the global file of that name, which holds the user's account.
func (s *Snapshot) WorkspaceState(path, key string) []byte {
	uri, _ := readOnlyURI(path)
	db, err := sql.Open("sqlite3", uri)
	if err != nil {
		return nil
	}
	defer db.Close()
	var value []byte
	_ = db.QueryRowContext(s.ctx, "select value from ItemTable where key = ?", key).Scan(&value) // it only adds detail
	return value
}
