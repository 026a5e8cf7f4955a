package scrub

import (
	"slices"
	"sync"
)

// An index finds the places where a rule's trigger occurs, in one pass whose
// cost does not depend on the number of rules. It hashes the four bytes at each
// position into a sparse table.
type index struct {
	// bucketOf maps a hash to a position in buckets. Zero is the empty bucket.
	bucketOf [1 << hashBits]uint8
	buckets  [][]*rule
}

const (
	gramSize = 4
	// A collision costs as much time as a hundred bytes of search. These two give
	// few on source code; they affect speed only.
	hashBits       = 18
	hashMultiplier = 0x1E35A7BD
)

var ruleIndex = sync.OnceValue(func() *index {
	x := &index{buckets: make([][]*rule, 1)}
	for _, r := range rules() {
		if len(r.trigger) >= gramSize {
			x.add(&r, hash(r.trigger))
			continue
		}
		// A trigger one byte short is filed under all that can follow it.
		var hashes []uint32
		for c := byte(' '); c <= '~'; c++ {
			hashes = append(hashes, hash(r.trigger+string(c)))
		}
		x.add(&r, hashes...)
	}
	return x
})

// hash hashes the first four bytes of s, ignoring case.
func hash(s string) uint32 {
	_ = s[3]
	gram := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return (gram | 0x20202020) * hashMultiplier >> (32 - hashBits)
}

// add files r under each hash. Hashes with the same rules share a bucket, so
// that a byte can number them all.
func (x *index) add(r *rule, hashes ...uint32) {
	for _, h := range hashes {
		bucket := x.buckets[x.bucketOf[h]]
		if slices.Contains(bucket, r) {
			continue
		}
		bucket = append(slices.Clip(bucket), r)
		if !slices.Equal(bucket, x.buckets[len(x.buckets)-1]) {
			x.buckets = append(x.buckets, bucket)
		}
		x.bucketOf[h] = uint8(len(x.buckets) - 1)
	}
}

// nextSecret returns the first secret whose trigger is at or after from.
func (x *index) nextSecret(s string, from int) span {
	for at := x.nextCandidate(s, from); at < len(s); at = x.nextCandidate(s, at+1) {
		for _, r := range x.buckets[x.bucketOf[hash(s[at:])]] {
			if !hasPrefixFold(s[at:], r.trigger) {
				continue
			}
			secret := r.match(s, span{at, at + len(r.trigger)})
			if secret.start = max(secret.start, from); !secret.isEmpty() {
				return secret
			}
		}
	}
	return span{}
}

// nextCandidate returns the first position from i on where a trigger may start,
// or len(s). Nearly all the package's time is spent in its first loop.
func (x *index) nextCandidate(s string, i int) int {
	t := &x.bucketOf
	for ; i+8+gramSize <= len(s); i += 8 {
		w := s[i : i+8+gramSize]
		if t[hash(w)]|t[hash(w[1:])]|t[hash(w[2:])]|t[hash(w[3:])]|
			t[hash(w[4:])]|t[hash(w[5:])]|t[hash(w[6:])]|t[hash(w[7:])] != 0 {
			break
		}
	}
	for ; i+gramSize <= len(s); i++ {
		if t[hash(s[i:])] != 0 {
			return i
		}
	}
	return len(s)
}
