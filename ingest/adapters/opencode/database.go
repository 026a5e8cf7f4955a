package opencode

import (
	"database/sql"
	"fmt"
	"strings"

	"github.com/valyala/fastjson"

	"observer/ingest"
)

// maxUnfinished bounds the messages that are read again until they finish. Past
// it the oldest, which a crash cut short long ago, is given up on.
const maxUnfinished = 128

// Database returns the format of OpenCode's database, which its forks share.
func Database() ingest.Database {
	return ingest.Database{
		Tables: []string{"session", "message", "part"},
		New:    func(string) ingest.DatabaseDecoder { return new(database) },
	}
}

// A database reads only what has changed. No index covers the time of an update,
// so it looks at the rows after the last it saw, and at messages that were unfinished.
type database struct {
	db       *ingest.Snapshot
	sessions map[string]session

	LastSession, LastMessage, LastPart row
	SessionsUpdated, MessagesUpdated   int64
	Unfinished                         []any // message ids
}

// A row marks a place in a table. SQLite gives out numbers again after the last
// rows are deleted, and a vacuum changes them; the id shows when that happened.
type row struct {
	Number int64
	ID     string
}

func (d *database) Decode(db *ingest.Snapshot, out *ingest.Recorder) error {
	d.db = db
	if err := d.readSessions(out); err != nil {
		return err
	}
	return d.readMessages(out)
}

// advance moves a mark to the end of its table. It returns the number that the
// mark had, and whether all rows added since are sure to have higher ones.
func (d *database) advance(mark *row, table string) (from int64, holds bool, err error) {
	old, found := *mark, row{}
	*mark, holds = row{}, old == row{}
	query := fmt.Sprintf("select rowid, id from %[1]s where rowid in (?, (select max(rowid) from %[1]s)) order by rowid", table)
	err = d.db.Each(query, []any{old.Number}, []any{&found.Number, &found.ID}, func() error {
		*mark, holds = found, holds || found == old
		return nil
	})
	return old.Number, holds, err
}

func (d *database) readSessions(out *ingest.Recorder) error {
	from, holds, err := d.advance(&d.LastSession, "session")
	if err != nil {
		return err
	}
	var (
		s       session
		number  int64
		changed []session
	)
	d.sessions = make(map[string]session)
	err = d.db.Each("select rowid, id, coalesce(parent_id, ''), directory, title, version, time_created, time_updated from session",
		nil, []any{&number, &s.id, &s.parent, &s.folder, &s.title, &s.version, &s.created, &s.updated}, func() error {
			if d.sessions[s.id] = s; !holds || number > from || s.updated >= d.SessionsUpdated {
				changed = append(changed, s)
			}
			return nil
		})
	for _, s := range changed {
		s.record(d, out)
		d.SessionsUpdated = max(d.SessionsUpdated, s.updated)
	}
	return err
}

// changedMessages returns the condition that selects them, with its arguments.
func (d *database) changedMessages() (condition string, args []any, err error) {
	message, messageHolds, err := d.advance(&d.LastMessage, "message")
	if err != nil {
		return "", nil, err
	}
	part, partHolds, err := d.advance(&d.LastPart, "part")
	if message == 0 {
		return "true", nil, err
	}
	unfinished := "id in (null" + strings.Repeat(", ?", len(d.Unfinished)) + ")"
	if !messageHolds || !partHolds {
		return unfinished + " or time_updated >= ?", append(d.Unfinished, d.MessagesUpdated), err
	}
	return `rowid in (
		select rowid from message where ` + unfinished + `
		union all select rowid from message where rowid > ?
		union all select rowid from message where id in (select message_id from part where rowid > ?)
	)`, append(d.Unfinished, message, part), err
}

func (d *database) readMessages(out *ingest.Recorder) error {
	condition, args, err := d.changedMessages()
	if err != nil {
		return err
	}
	var (
		number, updated int64
		id, sessionID   string
		data            sql.RawBytes
		parser          fastjson.Parser
	)
	d.Unfinished = nil
	return d.db.Each("select rowid, id, session_id, time_updated, cast(data as blob) from message where "+condition+" order by rowid",
		args, []any{&number, &id, &sessionID, &updated, &data}, func() error {
			d.MessagesUpdated = max(d.MessagesUpdated, updated)
			out.SetPosition(number)
			info, _ := parser.ParseBytes(data) // a broken message is skipped for having no time
			finished, err := decodeMessage(id, info, d.session(sessionID), d, out)
			if !finished {
				d.Unfinished = append(d.Unfinished[max(0, len(d.Unfinished)+1-maxUnfinished):], id)
			}
			return err
		})
}

func (d *database) session(id string) session {
	s := d.sessions[id]
	s.id = id
	return s
}

func (d *database) eachPart(messageID string, visit func(data []byte)) error {
	var data sql.RawBytes
	return d.db.Each("select cast(data as blob) from part where message_id = ? order by id", []any{messageID}, []any{&data}, func() error {
		visit(data)
		return nil
	})
}
