package ingest

import "sync"

// maxTextsRemembered keeps a textSet's memory flat on any size of history.
const maxTextsRemembered = 1 << 19

// A textSet remembers the hashes of the texts that a scan has kept, so that a
// file read fifty times is scrubbed and stored once. It may forget: the sink
// drops repeats too.
type textSet struct {
	mu     sync.Mutex
	hashes map[uint64]struct{}
}

// add reports whether hash is new.
func (s *textSet) add(hash uint64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.hashes[hash]; known {
		return false
	}
	if s.hashes == nil || len(s.hashes) >= maxTextsRemembered {
		s.hashes = make(map[uint64]struct{})
	}
	s.hashes[hash] = struct{}{}
	return true
}
