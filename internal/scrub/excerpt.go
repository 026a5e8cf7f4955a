package scrub

import (
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	// ellipsis stands for the middle that an excerpt leaves out.
	ellipsis = "\n[...]\n"
	// reach is how far beyond a cut Excerpt looks for the rest of a secret.
	reach = 4096
)

// Excerpt returns String(s) if that fits in limit bytes, and otherwise s's head
// and tail around a marker, at most limit bytes in all. It cuts between runes
// and shows no part of a secret that straddles a cut. Its cost does not grow
// with len(s).
func Excerpt(s string, limit int) string {
	start, marker, end := excerptParts(s, limit)
	return start + marker + end
}

// AppendExcerpt appends the Excerpt of b to dst, which it must not overlap.
// For text with no secret in it, that is the only copy made.
func AppendExcerpt(dst, b []byte, limit int) []byte {
	// The string does not outlive this call, and b is not written during it.
	start, marker, end := excerptParts(unsafe.String(unsafe.SliceData(b), len(b)), limit)
	return append(append(append(dst, start...), marker...), end...)
}

func excerptParts(s string, limit int) (start, marker, end string) {
	if limit <= 0 {
		return "", "", ""
	}
	if len(s) <= limit {
		if s = String(s); len(s) <= limit { // scrubbing can lengthen text
			return s, "", ""
		}
	}
	if limit <= len(ellipsis) {
		return head(s, limit), "", ""
	}
	room := limit - len(ellipsis)
	return head(s, room-room/2), ellipsis, tail(s, room/2)
}

// head scrubs the start of text into at most n bytes; n is less than len(text).
func head(text string, n int) string {
	cut := runeStartBefore(text, n)
	window := text[:contextEnd(text, cut)]
	s := rescrub(window[:cut], redact(window, span{0, cut}))
	if len(s) > n {
		s = s[:runeStartBefore(s, n)]
	}
	return s
}

// tail scrubs the end of text into at most n bytes; n is less than len(text).
func tail(text string, n int) string {
	cut := runeStartAfter(text, len(text)-n)
	start := contextStart(text, cut)
	window, kept := text[start:], span{cut - start, len(text) - start}

	// A random word that began out of reach may have had a secret's prefix.
	lead := ""
	if end := tokenChars.skip(window, 0); start > 0 && end > kept.start && looksRandom(window[:end]) {
		lead, kept.start = redacted, end
	}
	s := rescrub(window[kept.start:], lead+redact(window, kept))
	return s[runeStartAfter(s, max(0, len(s)-n)):]
}

// rescrub finishes text that one pass of redact made from original. Most text
// is clean, and is spared a second search.
func rescrub(original, text string) string {
	if text == original && isStorable(text) {
		return text
	}
	return String(text)
}

// contextEnd returns how far a secret that straddles cut may extend. Only a
// private key spans lines, and it is recognized by its header and first line.
func contextEnd(text string, cut int) int {
	end := min(len(text), cut+reach)
	from := min(end, cut+maxKeyGap)
	if i := strings.IndexByte(text[from:end], '\n'); i >= 0 {
		return from + i
	}
	return end
}

// contextStart returns where the signs of a secret that straddles cut may begin:
// a few lines up, or much further if the text near cut could be a private key's.
func contextStart(text string, cut int) int {
	floor, from := max(0, cut-reach), max(0, cut-maxLookaround)
	if longestRun(text[from:min(len(text), cut+minKeyLine)], base64Chars) >= minKeyLine {
		return floor
	}
	return floor + strings.LastIndexByte(text[floor:from], '\n') + 1
}

// runeStartBefore moves i back to the start of the rune that it points into.
func runeStartBefore(s string, i int) int {
	for floor := max(0, i-utf8.UTFMax+1); i > floor && !utf8.RuneStart(s[i]); {
		i--
	}
	return i
}

// runeStartAfter moves i past the rest of the rune that it points into.
func runeStartAfter(s string, i int) int {
	for ceiling := min(len(s), i+utf8.UTFMax-1); i < ceiling && !utf8.RuneStart(s[i]); {
		i++
	}
	return i
}
