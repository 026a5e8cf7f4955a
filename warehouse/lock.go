package warehouse

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// longWait is how long a process waits for another before it says so.
var longWait = 30 * time.Second

// A turnLock shares the store between processes, fairly: whoever wants it must
// first pass a gate, and holds the gate shut while it waits. So a process that
// lets go and comes straight back queues behind those already waiting, and
// readers cannot starve a writer. The system frees the locks of a process that dies.
type turnLock struct {
	gate, lock string // paths
	options    Options
}

func newTurnLock(store string, options Options) *turnLock {
	return &turnLock{store + ".gate", store + ".lock", options}
}

// take waits for a turn. Readers share theirs.
func (t *turnLock) take(ctx context.Context, mode access) (release func(), err error) {
	defer t.options.tellOfLongWait(t.lock)()
	gate, err := lockFile(ctx, t.gate, writing)
	if err != nil {
		return nil, err
	}
	defer gate.Close()
	lock, err := lockFile(ctx, t.lock, mode)
	if err != nil {
		return nil, err
	}
	// A reader that is quick leaves no trace on the disk.
	delay := time.Second
	if mode == writing {
		delay = 0
	}
	return t.options.sign(lock, delay), nil
}

// contended reports whether another process is waiting for its turn.
func (t *turnLock) contended() bool {
	gate := flock.New(t.gate)
	defer gate.Close()
	open, _ := gate.TryLock()
	return !open
}

// BeginScan waits until no other process is scanning, and keeps it so until end
// is called. Readers are not held up.
func (s *Store) BeginScan(ctx context.Context) (end func(), err error) {
	path := s.path + ".scan"
	defer s.options.tellOfLongWait(path)()
	lock, err := lockFile(ctx, path, writing)
	if err != nil {
		return nil, err
	}
	_ = s.removeSpillFolders(abandonedAfter) // they only take up room
	return s.options.sign(lock, 0), nil
}

// lockFile waits in the kernel, which wakes waiters at once and roughly in order.
func lockFile(ctx context.Context, path string, mode access) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("create the store's folder: %w", err)
	}
	lock := flock.New(path, flock.SetPermissions(0o600))
	wait := lock.RLock
	if mode == writing {
		wait = lock.Lock
	}
	locked := make(chan error)
	go func() {
		select {
		case locked <- wait():
		case <-ctx.Done():
			_ = lock.Close() // nobody wants it any more
		}
	}()
	select {
	case err := <-locked:
		if err != nil {
			return nil, fmt.Errorf("lock the store: %w", err)
		}
		return lock, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// sign names this process as the holder of lock once it has had it for delay,
// and returns the function that unlocks it. The name is a courtesy, so failing
// to write it is no error.
func (o Options) sign(lock *flock.Flock, delay time.Duration) (release func()) {
	signed := make(chan struct{})
	timer := time.AfterFunc(delay, func() {
		defer close(signed)
		_ = os.WriteFile(holderFile(lock.Path()), fmt.Appendf(nil, "%s (process %d)", o.Holder, os.Getpid()), 0o600)
	})
	return func() {
		if !timer.Stop() {
			<-signed
			_ = os.Remove(holderFile(lock.Path()))
		}
		_ = lock.Close()
	}
}

// tellOfLongWait reports the holder of the lock at path, unless stop is called in time.
func (o Options) tellOfLongWait(path string) (stop func() bool) {
	return time.AfterFunc(longWait, func() {
		holder := "another observer process"
		if name, _ := os.ReadFile(holderFile(path)); len(name) > 0 {
			holder = strings.TrimSpace(string(name))
		}
		if o.Waiting != nil {
			o.Waiting(holder)
		}
	}).Stop
}

// holderFile is apart from the lock file, which Windows lets no one read while it is locked.
func holderFile(lock string) string { return lock + "-holder" }
