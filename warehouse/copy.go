package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"observer/internal/files"
)

// writeCopy writes the attached store's rows to a new file at path. Going through
// DuckDB takes in the write-ahead log, checks every block, and leaves out deleted
// rows. It also opens no second descriptor, whose closing would drop DuckDB's lock.
func writeCopy(ctx context.Context, conn *sql.Conn, path string) error {
	var table, origin string
	inserts := []string{"delete from draft.main.identity"} // the copy is the same machine
	err := eachRow(ctx, conn, statement("copied_tables", ""), nil, []any{&table, &origin},
		func() { inserts = append(inserts, "insert into draft.main."+table+" from "+origin) })
	if err != nil {
		return err
	}
	steady := context.WithoutCancel(ctx)
	attach := fmt.Sprintf("attach '%s' as draft (type duckdb, row_group_size %d); use draft", strings.ReplaceAll(path, "'", "''"), rowGroupRows)
	if _, err := conn.ExecContext(steady, attach); err != nil {
		return err
	}
	if err = migrate(ctx, conn, 0); err == nil {
		// Detaching would checkpoint too, but keep quiet about a full disk.
		_, err = conn.ExecContext(ctx, strings.Join(inserts, ";")+"; checkpoint draft")
	}
	_, detachErr := conn.ExecContext(steady, "use store; detach draft")
	return errors.Join(err, detachErr)
}

// removeDatabase removes the database at path, if there is one.
func removeDatabase(path string) error {
	for _, name := range []string{path, path + ".wal"} {
		if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Backup writes a copy of the store as it is at one moment, and returns its size.
// The file appears whole or not at all. Unless replace is set, one that exists
// is an error that matches [fs.ErrExist].
func (s *Store) Backup(ctx context.Context, path string, replace bool) (size int64, err error) {
	if err := s.checkDestination(path, replace); err != nil {
		return 0, err
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), ".observer-backup-*")
	if err != nil {
		return 0, errors.Unwrap(err) // which names the draft
	}
	defer os.RemoveAll(folder)
	draft, err := filepath.Abs(filepath.Join(folder, "draft")) // DuckDB reads a prefix such as "md:" as a service
	if err != nil {
		return 0, err
	}
	if err := s.Read(ctx, func(conn *sql.Conn) error { return writeCopy(ctx, conn, draft) }); err != nil {
		return 0, err
	}
	if err := s.checkDestination(path, replace); err != nil { // the wait may have been long
		return 0, err
	}
	return fileSize(draft), os.Rename(draft, path)
}

// companionSuffixes name the files that are kept beside the store.
var companionSuffixes = []string{".wal", ".lock", ".gate", ".scan", ".lock-holder", ".scan-holder", ".new", ".new.wal"}

// Owns reports whether path is the store, or one of the files that it keeps beside it.
func (s *Store) Owns(path string) bool {
	return files.Same(path, s.path) || slices.ContainsFunc(companionSuffixes, func(suffix string) bool {
		stem, ok := strings.CutSuffix(path, suffix)
		return ok && files.Same(stem, s.path) || files.Same(path, s.path+suffix)
	})
}

func (s *Store) checkDestination(path string, replace bool) error {
	_, walErr := os.Lstat(path + ".wal")
	switch info, err := os.Lstat(path); {
	case s.Owns(path):
		return errors.New("that is one of the store's own files")
	case walErr == nil:
		return fmt.Errorf("%s.wal is there, and DuckDB would replay it into the copy", path)
	case err != nil:
		return nil //nolint:nilerr // it is not there, or writing it will say what is wrong
	case !info.Mode().IsRegular():
		return errors.New("that is a folder, link or device; name a file")
	case !replace:
		return fs.ErrExist
	}
	return nil
}

// fileSize returns the size of the file at path, or 0 if there is none.
func fileSize(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}
