package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
)

// Remove deletes the file and those kept beside it, once no other process is
// using it. It does not look at what the file holds.
func (s *Store) Remove(ctx context.Context) error {
	if err := s.removeInTurn(ctx); err != nil {
		return err
	}
	for _, suffix := range companionSuffixes {
		if err := os.Remove(s.path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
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
