// Package scrub makes logged text safe to store and show: valid UTF-8, free of
// NULs, and with its secrets replaced by [REDACTED].
//
// Secrets are known by their form (a provider's prefix, PEM armor) or by their
// place (after "password=", inside a URL); rules.go lists them all. Source code
// that merely handles a secret is left alone.
//
// Every function takes linear time and is safe for concurrent use.
package scrub

import (
	"strings"
	"unicode/utf8"
)

const (
	redacted    = "[REDACTED]"
	replacement = string(utf8.RuneError)

	// maxPasses bounds the work on text in which each redaction uncovers another.
	maxPasses = 8
)

// String returns s with its secrets redacted, and with U+FFFD in place of each NUL
// and each run of invalid bytes. When nothing changes it does not allocate.
// Scrubbing its result again changes nothing.
func String(s string) string {
	if !isStorable(s) {
		s = strings.ReplaceAll(strings.ToValidUTF8(s, replacement), "\x00", replacement)
	}
	// Removing a secret can uncover one that was glued to it.
	for range maxPasses {
		next := redact(s, span{0, len(s)})
		if next == s {
			return s
		}
		s = next
	}
	return redacted
}

// isStorable reports whether s is valid UTF-8 without NULs.
func isStorable(s string) bool {
	return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0
}

// A span is the byte range [start, end). An empty one means no match.
type span struct{ start, end int }

func (s span) isEmpty() bool { return s.start >= s.end }

// redact returns the kept part of s less every secret that overlaps it. The
// rest of s serves only to recognize them.
func redact(s string, kept span) string {
	var out strings.Builder
	index, copied := ruleIndex(), kept.start
	for from := 0; from < kept.end; {
		secret := index.nextSecret(s, from)
		if secret.isEmpty() || secret.start >= kept.end {
			break
		}
		from = secret.end
		if secret.end > kept.start && s[secret.start:secret.end] != redacted {
			out.WriteString(s[copied:max(copied, secret.start)])
			out.WriteString(redacted)
			copied = min(secret.end, kept.end)
		}
	}
	if out.Len() == 0 {
		return s[kept.start:kept.end]
	}
	out.WriteString(s[copied:kept.end])
	return out.String()
}
