package cursor

import (
	"cmp"
	"database/sql"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"
	"github.com/zeebo/xxh3"

	"observer/ingest"
)

// A conversation is a row composerData:ID and a row bubbleId:ID:BUBBLE for each
// of its steps. A semicolon sorts right after a colon, and so ends a range of
// keys. SQLite gives octet_length without reading the value.
const (
	composersQuery = `select substr(key, 14), rowid || ' ' || ifnull(octet_length(value), 0)
		from cursorDiskKV where key > 'composerData:' and key < 'composerData;'`
	allBubblesQuery = `select key from cursorDiskKV where key > 'bubbleId:' and key < 'bubbleId;' and +rowid > ?`
	newBubblesQuery = `select key from cursorDiskKV where +key > 'bubbleId:' and +key < 'bubbleId;' and rowid > ?`
	lastRowQuery    = `select ifnull(max(rowid), 0) from cursorDiskKV`

	ofComposer     = ` from cursorDiskKV where key = 'composerData:' || ?1`
	ofBubbles      = ` from cursorDiskKV where key > 'bubbleId:' || ?1 || ':' and key < 'bubbleId:' || ?1 || ';'`
	signatureQuery = `select cast(value as blob)` + ofComposer + ` union all select total(octet_length(value))` + ofBubbles
)

// maxWatched is how many of the latest conversations are checked closely.
const maxWatched = 16

// A database finds the conversations that changed in state.vscdb, which has no
// index by time and is too large to read again. Rows are updated in place, so
// there are three signs: a new bubble, a composer row of another size, and, in
// the latest conversations only, a change to that row or to the size of a bubble.
type database struct {
	LastRow   int64
	Composers []uint64 // sorted hashes of each row's key, number and size
	Watched   []watched

	workspaces workspaces
	parser     fastjson.Parser
	nested     [3]fastjson.Parser // for the JSON inside a bubble's strings
}

type watched struct {
	ID        string
	At        time.Time // of its last bubble
	Signature uint64
	Folder    string // spares a search of the workspaces
}

func newDatabase(path string) ingest.DatabaseDecoder {
	return &database{workspaces: workspaces{dir: filepath.Join(path, "..", "..", "workspaceStorage")}}
}

func (d *database) Decode(db *ingest.Snapshot, out *ingest.Recorder) error {
	if !db.Has("cursorDiskKV") {
		return nil
	}
	changed, err := d.changed(db)
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(changed)) {
		c, err := d.read(db, id, out)
		if err != nil {
			return err
		}
		if len(c.bubbles) == 0 {
			continue
		}
		if i := slices.IndexFunc(d.Watched, func(w watched) bool { return w.ID == id }); i >= 0 {
			c.folder = cmp.Or(c.folder, d.Watched[i].Folder)
			d.Watched = slices.Delete(d.Watched, i, i+1)
		}
		if c.folder == "" {
			c.folder = d.workspaces.folderOf(db, cmp.Or(c.parent, id))
		}
		c.record(out)
		d.Watched = append(d.Watched, watched{ID: id, At: c.bubbles[len(c.bubbles)-1].at, Folder: c.folder})
		slices.SortStableFunc(d.Watched, func(a, b watched) int { return b.At.Compare(a.At) })
		d.Watched = d.Watched[:min(len(d.Watched), maxWatched)]
	}
	for i, w := range d.Watched {
		if changed[w.ID] {
			if d.Watched[i].Signature, err = signature(db, w.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// changed returns the ids of the conversations to read, and notes the rows as seen.
func (d *database) changed(db *ingest.Snapshot) (map[string]bool, error) {
	changed := make(map[string]bool)
	for _, w := range d.Watched {
		now, err := signature(db, w.ID)
		if err != nil {
			return nil, err
		}
		if now != w.Signature {
			changed[w.ID] = true
		}
	}

	var key, version string
	var composers []uint64
	err := db.Each(composersQuery, nil, []any{&key, &version}, func() error {
		hash := xxh3.HashString(key + " " + version)
		if _, seen := slices.BinarySearch(d.Composers, hash); !seen {
			changed[key] = true
		}
		composers = append(composers, hash)
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(composers)
	d.Composers = composers

	query := newBubblesQuery
	if d.LastRow == 0 {
		query = allBubblesQuery // by the index of keys, which is far smaller than the table
	}
	err = db.Each(query, []any{d.LastRow}, []any{&key}, func() error {
		id, _, _ := strings.Cut(strings.TrimPrefix(key, "bubbleId:"), ":")
		changed[id] = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	return changed, db.Each(lastRowQuery, nil, []any{&d.LastRow}, func() error { return nil })
}

func signature(db *ingest.Snapshot, id string) (hash uint64, err error) {
	var value sql.RawBytes
	err = db.Each(signatureQuery, []any{id}, []any{&value}, func() error {
		hash = xxh3.HashSeed(value, hash)
		return nil
	})
	return hash, err
}

// read returns a conversation with its bubbles in order.
func (d *database) read(db *ingest.Snapshot, id string, out *ingest.Recorder) (*conversation, error) {
	c := &conversation{id: id}
	each := func(rows string, visit func(row int64, key string, value *fastjson.Value)) error {
		var row int64
		var key string
		var data sql.RawBytes
		return db.Each("select rowid, key, cast(value as blob)"+rows, []any{id}, []any{&row, &key, &data}, func() error {
			if value, err := d.parser.ParseBytes(data); err == nil {
				visit(row, key, value)
			} else if len(data) > 0 { // a deleted chat leaves nulls
				out.SetPosition(row)
				out.Skip(data, "a conversation's row is not valid JSON")
			}
			return nil
		})
	}
	err := each(ofComposer, func(row int64, _ string, composer *fastjson.Value) {
		c.describe(composer)
		for _, inline := range composer.GetArray("conversation") { // until 2025, bubbles had no rows
			c.bubbles = append(c.bubbles, d.bubble(row, ingest.String(inline, "bubbleId"), inline))
		}
	})
	if err != nil {
		return nil, err
	}
	err = each(ofBubbles, func(row int64, key string, value *fastjson.Value) {
		c.bubbles = append(c.bubbles, d.bubble(row, key[strings.LastIndexByte(key, ':')+1:], value))
	})
	c.order(out.Time(nil))
	return c, err
}
