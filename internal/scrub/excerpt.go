package scrub

import (
	"bytes"
	"unicode/utf8"
)

const (
	// ellipsis stands for the middle that an excerpt leaves out.
	ellipsis = "\n[...]\n"
	// reach is how far beyond a cut Excerpt looks for the rest of a secret.
	reach = 4096
)

// Excerpt returns Text(b) if that fits in limit bytes, and otherwise b's head
// and tail around a marker, at most limit bytes in all. It cuts between runes
// and shows no part of a secret that straddles a cut. Its cost does not grow
// with len(b).
func Excerpt(b []byte, limit int) string {
	if limit <= 0 {
		return ""
	}
	if len(b) <= limit {
		// Scrubbing can lengthen text.
		s := Text(b)
		if len(s) <= limit {
			return s
		}
		b = []byte(s)
	}
	if limit <= len(ellipsis) {
		return head(b, limit)
	}
	room := limit - len(ellipsis)
	return head(b, room-room/2) + ellipsis + tail(b, room/2)
}

// head scrubs the start of b into at most n bytes; n is less than len(b).
func head(b []byte, n int) string {
	cut := runeStartBefore(b, n)
	window := string(b[:contextEnd(b, cut)])
	s := rescrub(window[:cut], redact(window, span{0, cut}))
	if len(s) > n {
		s = s[:runeStartBefore(s, n)]
	}
	return s
}

// tail scrubs the end of b into at most n bytes; n is less than len(b).
func tail(b []byte, n int) string {
	cut := runeStartAfter(b, len(b)-n)
	start := contextStart(b, cut)
	window, kept := string(b[start:]), span{cut - start, len(b) - start}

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
func contextEnd(b []byte, cut int) int {
	end := min(len(b), cut+reach)
	from := min(end, cut+maxKeyGap)
	if i := bytes.IndexByte(b[from:end], '\n'); i >= 0 {
		return from + i
	}
	return end
}

// contextStart returns where the signs of a secret that straddles cut may begin:
// a few lines up, or much further if the text near cut could be a private key's.
func contextStart(b []byte, cut int) int {
	floor, from := max(0, cut-reach), max(0, cut-maxLookaround)
	if longestRun(b[from:min(len(b), cut+minKeyLine)], base64Chars) >= minKeyLine {
		return floor
	}
	return floor + bytes.LastIndexByte(b[floor:from], '\n') + 1
}

// runeStartBefore moves i back to the start of the rune that it points into.
func runeStartBefore[T string | []byte](s T, i int) int {
	for floor := max(0, i-utf8.UTFMax+1); i > floor && !utf8.RuneStart(s[i]); {
		i--
	}
	return i
}

// runeStartAfter moves i past the rest of the rune that it points into.
func runeStartAfter[T string | []byte](s T, i int) int {
	for ceiling := min(len(s), i+utf8.UTFMax-1); i < ceiling && !utf8.RuneStart(s[i]); {
		i++
	}
	return i
}
