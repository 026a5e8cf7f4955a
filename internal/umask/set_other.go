//go:build !unix

package umask

// set does nothing where files inherit their folder's access.
func set(int) (previous int) { return 0 }
