package ingest

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"observer/ingest/event"
)

// A textSet is what the readers of a scan have seen of texts, so that a file
// which was read fifty times is unescaped, scrubbed and stored once.
type textSet struct {
	// kept is a hash table with a cache line per bucket. Logs stream through the
	// processor's caches, so a map would miss them three times for each text.
	kept [][8]atomic.Uint64

	mu       sync.Mutex
	overflow map[uint64]struct{} // from full buckets
	byJSON   map[uint64]event.Content
}

// maxContentsRemembered bounds byJSON, which only saves time.
const maxContentsRemembered = 1 << 17

// reserve sizes the set for a scan of so many bytes: from 4 KB to 16 MB, and a power of two.
func (s *textSet) reserve(logBytes int64) {
	const logBytesPerBucket = 16 << 10
	s.kept = make([][8]atomic.Uint64, 1<<min(max(bits.Len64(uint64(logBytes/logBytesPerBucket)), 6), 18))
}

// add reports whether the text with this hash is new.
func (s *textSet) add(hash uint64) bool {
	bucket := &s.kept[hash&uint64(len(s.kept)-1)]
	for i := range bucket {
		if bucket[i].CompareAndSwap(0, hash) {
			return true
		}
		if bucket[i].Load() == hash {
			return false
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.overflow == nil {
		s.overflow = make(map[uint64]struct{})
	}
	_, known := s.overflow[hash]
	s.overflow[hash] = struct{}{}
	return !known
}

// recall returns the content of the text whose JSON has this hash.
func (s *textSet) recall(jsonHash uint64) (event.Content, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	content, ok := s.byJSON[jsonHash]
	return content, ok
}

func (s *textSet) remember(jsonHash uint64, content event.Content) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byJSON == nil || len(s.byJSON) >= maxContentsRemembered {
		s.byJSON = make(map[uint64]event.Content)
	}
	s.byJSON[jsonHash] = content
}
