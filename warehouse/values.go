package warehouse

import (
	"database/sql/driver"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// text returns s as a column value: null if empty, and valid UTF-8, as DuckDB demands.
func text[S ~string](s S) driver.Value {
	if s == "" {
		return nil
	}
	if utf8.ValidString(string(s)) {
		return string(s)
	}
	return strings.ToValidUTF8(string(s), "\uFFFD")
}

// nonZero returns v as a column value, with null for its type's zero.
func nonZero[T comparable](v T) driver.Value {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

// moment returns t as a column value. A time that no log could mean is null.
func moment(t time.Time) driver.Value {
	if year := t.Year(); year <= 1 || year > 9999 {
		return nil
	}
	return t
}

// hash returns the key for an identity, or 0 for an empty one. Keys are stored,
// so this must never change. Among 20 million, the chance of any clash is 1 in 100,000.
func hash(parts ...string) uint64 {
	if identity := strings.Join(parts, "\x00"); identity != "" {
		return xxh3.HashString(identity)
	}
	return 0
}
