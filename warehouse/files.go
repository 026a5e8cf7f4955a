package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"observer/internal/files"
)

// companionSuffixes name the files that are kept beside the store.
var companionSuffixes = []string{".wal", ".lock", ".gate", ".scan", ".lock-holder", ".scan-holder", ".new", ".new.wal"}

// Owns reports whether path is the store, or one of the files that it keeps beside it.
func (s *Store) Owns(path string) bool {
	return files.Same(path, s.path) || slices.ContainsFunc(companionSuffixes, func(suffix string) bool {
		stem, ok := strings.CutSuffix(path, suffix)
		return ok && files.Same(stem, s.path) || files.Same(path, s.path+suffix)
	})
}

func (s *Store) absent() bool {
	info, err := os.Stat(s.path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// Remove deletes the file and those kept beside it, once no other process is
// using it. It does not look at what the file holds.
func (s *Store) Remove(ctx context.Context) error {
	if err := s.removeInTurn(ctx); err != nil {
		return err
	}
	for _, suffix := range companionSuffixes {
		if err := removeFile(s.path + suffix); err != nil {
			return err
		}
	}
	return s.removeSpillFolders(0)
}

// abandonedAfter is how long a spill folder must lie idle to be taken for a killed process's.
const abandonedAfter = 24 * time.Hour

// removeSpillFolders removes those of any process that have not changed for some time.
func (s *Store) removeSpillFolders(idle time.Duration) (err error) {
	entries, _ := os.ReadDir(filepath.Dir(s.path)) // it may never have been made
	for _, entry := range entries {
		if path := filepath.Join(filepath.Dir(s.path), entry.Name()); entry.IsDir() && isSpillFolder(s.path, path) {
			if info, gone := entry.Info(); gone == nil && time.Since(info.ModTime()) >= idle {
				err = errors.Join(err, os.RemoveAll(path))
			}
		}
	}
	return err
}

// isSpillFolder reports whether path is the [spillFolder] of any process.
func isSpillFolder(store, path string) bool {
	process, ok := strings.CutPrefix(filepath.Base(path), filepath.Base(store)+".tmp-")
	_, err := strconv.ParseUint(process, 10, 32)
	return ok && err == nil
}

func (s *Store) removeInTurn(ctx context.Context) error {
	if _, err := os.Lstat(s.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.Scratch(ctx, func(*sql.Conn) error {
		release, err := newTurnLock(s.path, s.options).take(ctx, writing)
		if err != nil {
			return err
		}
		defer release()
		return os.Remove(s.path)
	})
}

// removeDatabase removes the database at path, if there is one.
func removeDatabase(path string) error {
	if err := removeFile(path); err != nil {
		return err
	}
	return removeFile(path + ".wal")
}

func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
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
