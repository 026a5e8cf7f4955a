// Package scrub makes logged text safe to store and show.
package scrub

import "strings"

// Text returns b as valid UTF-8 without NULs. The result never aliases b.
func Text(b []byte) string { return String(string(b)) }

// String is Text for a string.
func String(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// Excerpt is Text cut to at most limit bytes.
func Excerpt(b []byte, limit int) string {
	s := Text(b[:min(len(b), limit)])
	return strings.ToValidUTF8(s[:min(len(s), limit)], "")
}
