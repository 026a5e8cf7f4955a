package main

import (
	"os"
	"time"

	"observer/warehouse"
)

// storePollInterval is how soon the commits of other processes are noticed.
const storePollInterval = 200 * time.Millisecond

// A storeVersion changes with each commit, whichever process makes it.
type storeVersion struct {
	store          *warehouse.Store
	size, modified int64
}

func versionOf(store *warehouse.Store) storeVersion {
	version := storeVersion{store: store}
	for _, path := range []string{store.Path(), store.Path() + ".wal"} {
		if info, err := os.Stat(path); err == nil {
			version.size += info.Size()
			version.modified = max(version.modified, info.ModTime().UnixNano())
		}
	}
	return version
}
