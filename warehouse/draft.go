package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"os"

	"observer/internal/dataset"
)

// WithDraft is [Store.Scratch] with a private file that holds content.
func (s *Store) WithDraft(ctx context.Context, content []byte, use func(conn *sql.Conn, path string) error) error {
	return s.Scratch(ctx, func(conn *sql.Conn) error {
		draft, err := os.CreateTemp("", "observer-*"+dataset.Extension)
		if err != nil {
			return err
		}
		defer os.Remove(draft.Name())
		_, err = draft.Write(content)
		if err := errors.Join(err, draft.Close()); err != nil {
			return err
		}
		return use(conn, draft.Name())
	})
}
