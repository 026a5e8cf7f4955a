//go:build unix

package warehouse

import "syscall"

// keepFilesPrivate makes new files the user's alone until restore is called.
// DuckDB creates its own files, and has no setting for their mode.
func keepFilesPrivate() (restore func()) {
	previous := syscall.Umask(0o077)
	return func() { syscall.Umask(previous) }
}
