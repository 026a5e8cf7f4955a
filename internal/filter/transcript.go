package filter

import "observer/internal/kept"

// endBytes is more than is kept of either end of a long output, so that the scrubber
// sees all of a secret that straddles a cut, and the seam between the ends is cut out.
const endBytes = kept.MaxBytes/2 + 1<<20

// A transcript remembers the head and the tail of an output.
type transcript struct{ head, tail []byte }

func (t *transcript) add(p []byte) {
	n := min(len(p), endBytes-len(t.head))
	t.head, t.tail = append(t.head, p[:n]...), append(t.tail, p[n:]...)
	if len(t.tail) > 2*endBytes {
		t.tail = append(t.tail[:0], t.tail[len(t.tail)-endBytes:]...)
	}
}

func (t *transcript) String() string {
	return string(t.head) + string(t.tail[max(0, len(t.tail)-endBytes):])
}
