package ingest

import (
	"sync"

	"observer/ingest/event"
)

// maxRemembered keeps a memo's memory flat on any size of history.
const maxRemembered = 1 << 18

// A memo remembers values by hash, for all the readers of a scan. It may forget.
type memo[V any] struct {
	mu     sync.Mutex
	values map[uint64]V
}

func (m *memo[V]) get(hash uint64) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[hash]
	return value, ok
}

// put reports whether hash is new.
func (m *memo[V]) put(hash uint64, value V) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= maxRemembered {
		m.values = make(map[uint64]V)
	}
	before := len(m.values)
	m.values[hash] = value
	return len(m.values) > before
}

// A textSet is what a scan has seen of texts, so that a file which was read
// fifty times is unescaped, scrubbed and stored once.
type textSet struct {
	kept      memo[struct{}]      // by the hash of the text
	unescaped memo[event.Content] // by the hash of its JSON
}
