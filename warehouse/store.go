// Package warehouse keeps events in a DuckDB file that many processes share.
//
// DuckDB admits one writing process, and that one shuts out readers too. So the
// file is never simply open: a process has one engine with no file, and
// attaches the file for one request or batch at a time, when it is its turn.
package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

// Options adjust a Store.
type Options struct {
	// Holder names this process to others that wait for it.
	Holder string

	// Waiting, if set, is called when a wait for another process has become
	// long, with what is known of that process. The wait goes on.
	Waiting func(holder string)
}

// A Store is a warehouse file. It is safe for concurrent use.
type Store struct {
	path    string
	options Options
	engine  func() (*engine, error)

	// turn is held by the goroutine that uses the engine, and guards the rest.
	turn     chan struct{}
	verified bool // whether the file has been seen to be ours
}

// An engine is a DuckDB instance with its one connection.
type engine struct {
	db   *sql.DB
	conn *sql.Conn
}

// Open returns the store at path, which is created when it is first used. The
// engine starts in the background, so open it before doing other work.
func Open(path string, options Options) *Store {
	s := &Store{path: path, options: options, turn: make(chan struct{}, 1)}
	s.engine = sync.OnceValues(func() (*engine, error) { return startEngine(path) })
	go s.engine() //nolint:errcheck // whoever needs the engine gets the error
	return s
}

func startEngine(path string) (*engine, error) {
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"allow_persistent_secrets":     {"false"},
		"temp_directory":               {fmt.Sprintf("%s.tmp-%d", path, os.Getpid())},
	}
	connector, err := duckdb.NewConnector("?"+settings.Encode(), nil)
	if err != nil {
		return nil, fmt.Errorf("start DuckDB: %w", err)
	}
	db := sql.OpenDB(connector)
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start DuckDB: %w", err), db.Close())
	}
	return &engine{db, conn}, nil
}

// Path returns the file's path.
func (s *Store) Path() string { return s.path }

// Close stops the engine. The file itself is closed after each use.
func (s *Store) Close() error {
	e, err := s.engine()
	if err != nil {
		return nil //nolint:nilerr // there is nothing to stop, and users of the store were told
	}
	return errors.Join(e.conn.Close(), e.db.Close())
}

// Read calls use with the store attached read-only. Writers wait until it
// returns, so use must not block on anything else.
func (s *Store) Read(ctx context.Context, use func(*sql.Conn) error) error {
	return s.acquire(ctx, reading, func(h *hold) error { return use(h.conn) })
}

// Scratch calls use with no file attached, and so only temporary tables to read.
// Other processes do not wait for it.
func (s *Store) Scratch(ctx context.Context, use func(*sql.Conn) error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	defer keepFilesPrivate()()
	e, err := s.engine()
	if err != nil {
		return err
	}
	return use(e.conn)
}

// Seal cuts the engine off from all files but the one attached, for good, so
// that it can be given SQL from a user.
func Seal(ctx context.Context, conn *sql.Conn) error {
	_, err := conn.ExecContext(ctx, "set TimeZone = 'UTC'; set enable_external_access = false; set allowed_configs = ['schema', 'search_path']; set lock_configuration = true")
	return err
}

// An access is what a process means to do with the file.
type access bool

const (
	reading access = false
	writing access = true
)

// A hold is one turn with the file attached.
type hold struct {
	conn *sql.Conn
	lock *turnLock
}

// acquire is the one way to the file: it waits for this process's turn, makes
// sure that the file is ours and up to date, and calls use with it attached.
func (s *Store) acquire(ctx context.Context, mode access, use func(*hold) error) error {
	return s.Scratch(ctx, func(conn *sql.Conn) error {
		if !s.verified {
			if err := s.prepare(ctx, conn); err != nil {
				return err
			}
			s.verified = true
		}
		return s.attached(ctx, conn, mode, func(h *hold) error {
			// A newer observer may have upgraded the file since this process's last turn.
			if _, err := s.version(ctx, conn); err != nil {
				return err
			}
			return use(h)
		})
	})
}

// attached calls use with the lock held and the file attached.
func (s *Store) attached(ctx context.Context, conn *sql.Conn, mode access, use func(*hold) error) error {
	lock := newTurnLock(s.path, s.options)
	release, err := lock.take(ctx, mode)
	if err != nil {
		return err
	}
	defer release()
	return s.attach(ctx, conn, s.path, mode, func() error { return use(&hold{conn, lock}) })
}

// rowGroupRows is small, so that a load flushes its rows as it goes, and a
// commit of a few rows rewrites little.
const rowGroupRows = 16384

// attach calls use with the file at path as the connection's database.
func (s *Store) attach(ctx context.Context, conn *sql.Conn, path string, mode access, use func() error) (err error) {
	statement := fmt.Sprintf("attach '%s' as store (type duckdb, read_only %t, row_group_size %d)",
		strings.ReplaceAll(path, "'", "''"), mode == reading, rowGroupRows)
	// Attaching and detaching are never interrupted, so that they always pair up.
	steady := context.WithoutCancel(ctx)
	for began, told := time.Now(), false; ; time.Sleep(50 * time.Millisecond) {
		if _, err = conn.ExecContext(steady, statement); err == nil {
			break
		}
		// A program that knows nothing of our turns, such as DuckDB's shell, has the file.
		if !strings.Contains(err.Error(), "Could not set lock") {
			return s.unusable(err)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !told && s.options.Waiting != nil && time.Since(began) > longWait {
			told = true
			s.options.Waiting("another program (" + err.Error() + ")")
		}
	}
	defer func() {
		if _, detachErr := conn.ExecContext(steady, "use memory; detach store"); detachErr != nil && err == nil {
			err = fmt.Errorf("close %s: %w", s.path, detachErr)
		}
	}()
	if _, err := conn.ExecContext(steady, "use store"); err != nil {
		return err
	}
	return use()
}

// unusable explains a file that DuckDB cannot open.
func (s *Store) unusable(cause error) error {
	return fmt.Errorf("cannot open the store %s: %w\nIt has not been changed. If it is damaged, restore a backup, "+
		"or move it aside and run `observer scan` to rebuild it from the logs that still exist", s.path, cause)
}
