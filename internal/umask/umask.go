// Package umask changes the process's file mode mask for a while. A program that is
// started meanwhile would keep that mask for good, so it has to wait.
package umask

import "sync"

var (
	changed sync.RWMutex // is read-locked by each user of the private mask

	mu    sync.Mutex // guards the rest
	users int
	usual int
)

// Private makes new files the user's alone until restore is called. Calls may
// overlap, but must not nest.
func Private() (restore func()) {
	changed.RLock()
	mu.Lock()
	defer mu.Unlock()
	if users++; users == 1 {
		usual = set(0o077)
	}
	return func() {
		defer changed.RUnlock()
		mu.Lock()
		defer mu.Unlock()
		if users--; users == 0 {
			set(usual)
		}
	}
}

// Usual waits for the mask that the process began with, and keeps it until release is called.
func Usual() (release func()) {
	changed.Lock()
	return changed.Unlock
}
