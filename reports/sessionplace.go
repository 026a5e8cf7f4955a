package reports

import (
	"context"
	"fmt"
	"time"

	"observer/queries"
)

// A SessionPlace is where a session can be taken up again.
type SessionPlace struct {
	Tool   string `json:"tool"`
	Folder string `json:"folder"` // the one it began in; empty if its log names none
}

// SessionPlace returns the place of the session with the given id, which is whole.
func (s Source) SessionPlace(ctx context.Context, id string) (place *SessionPlace, err error) {
	err = s.db.Read(ctx, queries.Selection{Zone: time.UTC}, func(snapshot *queries.Snapshot) error {
		place, err = queries.First[SessionPlace](ctx, snapshot, "session_place", queries.Args{"session": id})
		return err
	})
	if err == nil && place == nil {
		err = fmt.Errorf("%w %q", ErrNoSession, id)
	}
	return place, err
}
