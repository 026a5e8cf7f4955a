package main

import (
	"context"
	"net/http"
	"os"
	"sync"
	"time"

	"observer/ingest"
	"observer/ingest/event"
	"observer/warehouse"
)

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

// A logState is what a service knows of how far the logs have been read.
type logState struct {
	scanning  sync.Mutex // guards the next two
	scannedAt time.Time  // when the last scan that succeeded began
	scannedBy *app

	stamping  sync.Mutex // guards the next two
	stamps    map[event.SourceID]event.Stamp
	stampedAt storeVersion

	announcing sync.Mutex
	announced  storeVersion
}

// A rememberedSink spares a scan that finds nothing new its turn at the store.
type rememberedSink struct {
	*warehouse.Store
	logs *logState
}

func (r rememberedSink) Stamps(ctx context.Context) (map[event.SourceID]event.Stamp, error) {
	r.logs.stamping.Lock()
	defer r.logs.stamping.Unlock()
	if version := versionOf(r.Store); version != r.logs.stampedAt {
		stamps, err := r.Store.Stamps(ctx)
		if err != nil {
			return nil, err
		}
		r.logs.stamps, r.logs.stampedAt = stamps, version
	}
	return r.logs.stamps, nil
}

func (s *service) scanner(a *app) *ingest.Scanner {
	scanner := a.scanner()
	scanner.Sink = rememberedSink{a.store, &s.logs}
	return scanner
}

// catchUp returns once the store has all that the logs held when it was called,
// unless a watcher sees to that: a page is told when there is more, and asks again.
// Calls that wait together share one scan, which a page that goes away does not cut short.
func (s *service) catchUp(a *app, r *http.Request) error {
	isFromPage := r.Header.Get("Sec-Fetch-Site") == "same-origin"
	if s.watching.Load() && (isFromPage || s.trustsWatcher) {
		return nil
	}
	asked := time.Now()
	s.logs.scanning.Lock()
	defer s.logs.scanning.Unlock()
	if s.logs.scannedBy == a && s.logs.scannedAt.After(asked) {
		return nil
	}
	began := time.Now()
	if _, err := s.scanner(a).Scan(s.ctx); err != nil {
		return err
	}
	if _, err := a.importFollowed(s.ctx); err != nil { // keepFollowing tells of what is skipped
		return err
	}
	s.logs.scannedAt, s.logs.scannedBy = began, a
	return nil
}

// noticeCommit tells the pages if the store has changed since they were last told.
func (s *service) noticeCommit(a *app) {
	s.logs.announcing.Lock()
	defer s.logs.announcing.Unlock()
	if version := versionOf(a.store); version != s.logs.announced {
		s.logs.announced = version
		s.events.Changed()
	}
}

// A lag counts the logs that the store is well behind, and what it lacks of them.
type lag struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

const (
	minLagBytes    = 10 << 10
	minLagInterval = time.Second
	lagSlowdown    = 100 // keeps its walks to 1% of a core
)

// announceLag measures the lag now and then while a page is open, and as soon as
// a commit may have ended one.
func (s *service) announceLag() error {
	var (
		behind   lag
		measured storeVersion
		due      time.Time
	)
	for s.sleep(storePollInterval) {
		if !s.events.Heard() {
			continue
		}
		a := s.app()
		version := versionOf(a.store)
		if time.Now().Before(due) && (behind.Files == 0 || version == measured) {
			continue
		}
		scanner := s.scanner(a)
		began := time.Now()
		files := scanner.Survey().Files
		due = began.Add(max(minLagInterval, lagSlowdown*time.Since(began)))
		stamps, err := scanner.Sink.Stamps(s.ctx)
		if err != nil {
			continue // the page's own requests say what is wrong with the store
		}
		behind, measured = lag{}, version
		for _, file := range files {
			if unread := file.Stamp.Size - stamps[file.ID].Size; unread > minLagBytes {
				behind.Files++
				behind.Bytes += unread
			}
		}
		if err := s.events.Set("lag", behind); err != nil {
			return err
		}
	}
	return nil
}
