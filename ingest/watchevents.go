package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"

	"github.com/fsnotify/fsnotify"
)

// maxWatchedFolders leaves most of the user's allowance to editors and build tools.
func maxWatchedFolders() int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return 2048
	}
	return 64 // kqueue keeps every file in a watched folder open
}

// A notifier delivers the file events of some folders. Where the system refuses,
// it says so and delivers fewer, or none.
type notifier struct {
	changes <-chan fsnotify.Event
	losses  <-chan error // each means that events may have been dropped

	system  *fsnotify.Watcher // nil if there are no events
	room    int               // for folders that appear before the next watchOnly
	trouble func(error)
}

func newNotifier(enabled bool, trouble func(error)) *notifier {
	n := &notifier{trouble: trouble}
	if !enabled {
		return n
	}
	system, err := fsnotify.NewWatcher()
	if err != nil {
		n.refused(err)
		return n
	}
	n.system, n.changes, n.losses = system, system.Events, system.Errors
	return n
}

// watchOnly watches the first of dirs, as many as is sensible, and no others.
func (n *notifier) watchOnly(dirs []string) {
	if n.system == nil {
		return
	}
	dirs = dirs[:min(len(dirs), maxWatchedFolders())]
	wanted := make(map[string]bool, len(dirs))
	for _, dir := range dirs {
		wanted[dir] = true
	}
	for _, dir := range n.system.WatchList() {
		if !wanted[dir] {
			_ = n.system.Remove(dir) // fails only if the folder has just gone
		}
	}
	n.room = len(dirs) + maxWatchedFolders()/2
	for _, dir := range dirs {
		n.watch(dir)
	}
}

func (n *notifier) watch(dir string) {
	if n.room == 0 {
		return
	}
	switch err := n.system.Add(dir); {
	case err == nil:
		n.room--
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission): // walks deal with those
		n.room = 0
		n.refused(err)
	}
}

func (n *notifier) refused(err error) {
	n.trouble(fmt.Errorf("the system's limit on watching files is reached, so changes are polled for: %w", err))
}

func (n *notifier) close() {
	if n.system != nil {
		_ = n.system.Close() // nothing was written
	}
}
