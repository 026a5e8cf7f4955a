//go:build unix

package ingest

import (
	"os"
	"syscall"
)

// fileIdentity returns a number that changes when another file takes this one's place.
func fileIdentity(path string) (uint64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Sys().(*syscall.Stat_t).Ino, nil
}
