package render

import (
	"strings"
	"unicode"
)

var beyondASCII = special("")

// Printable returns s as one line that a terminal shows rather than obeys.
// Line breaks and tabs become spaces, other ASCII controls become their
// pictures (ESC is ␛, which disarms the sequence it starts), and C1 controls,
// bidirectional overrides and invalid UTF-8 become U+FFFD.
func Printable(s string) string {
	if !beyondASCII.occursIn(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case !isControl(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		case r < ' ':
			return '␀' + r
		default:
			return unicode.ReplacementChar
		}
	}, s)
}

// isControl reports whether r moves the cursor, commands the terminal or
// reorders the text around it.
func isControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
