package scrub

import "strings"

// A class is a set of bytes, as a union of the groups below.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	hyphen
	dot
	base64Signs // + / =
	blank       // space, tab
	lineBreak
	quote
	backslash

	letters     = lower | upper
	alnum       = letters | digit
	identChars  = alnum | underscore
	nameChars   = identChars | hyphen
	dottedChars = nameChars | dot
	base64Chars = alnum | base64Signs
	tokenChars  = dottedChars | base64Signs
	// wordBreaks end an unquoted value. A backslash is one because it starts the
	// escaped quote or newline that ends a value inside a JSON string.
	wordBreaks = blank | lineBreak | quote | backslash
)

var classOf = func() (table [256]class) {
	for group, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		underscore: "_", hyphen: "-", dot: ".", base64Signs: "+/=",
		blank: " \t", lineBreak: "\r\n\x00", quote: "\"'`", backslash: `\`,
	} {
		for _, c := range []byte(members) {
			table[c] = group
		}
	}
	return table
}()

// at reports whether s has a byte of the class at i, which may be out of range.
func (c class) at(s string, i int) bool {
	return 0 <= i && i < len(s) && classOf[s[i]]&c != 0
}

// skip returns the end of the run of the class that starts at i.
func (c class) skip(s string, i int) int {
	for c.at(s, i) {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i, going back
// no more than maxLookaround bytes.
func (c class) skipBack(s string, i int) int {
	for floor := i - maxLookaround; i > floor && c.at(s, i-1); {
		i--
	}
	return i
}

// find returns the first position from i on that is in the class, or len(s).
func (c class) find(s string, i int) int {
	for i < len(s) && !c.at(s, i) {
		i++
	}
	return i
}

func (c class) occursIn(s string) bool { return c.find(s, 0) < len(s) }
func (c class) covers(s string) bool   { return c.skip(s, 0) == len(s) }

func longestRun(s string, c class) int {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; classOf[s[i]]&c == 0 {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// maxLookaround bounds how far a matcher reads before it commits to a match,
// which keeps the search linear.
const maxLookaround = 256

// near cuts s off maxLookaround bytes after i.
func near(s string, i int) string {
	return s[:min(len(s), i+maxLookaround)]
}

// lineBefore returns the part of i's line that precedes it, within maxLookaround.
func lineBefore(s string, i int) string {
	s = s[max(0, i-maxLookaround):i]
	return s[strings.LastIndexByte(s, '\n')+1:]
}

// startsWord reports whether a word can start at i. The letters and digits of
// an escape (\n, %3D, a terminal color) do not belong to the word after them.
func startsWord(s string, i int) bool {
	if !alnum.at(s, i-1) {
		return true
	}
	return backslash.at(s, i-2) || i >= 3 && s[i-3] == '%' ||
		s[i-1] == 'm' && digit.at(s, i-2) && strings.Contains(s[max(0, i-16):i], "\x1b[")
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func containsAny(s string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

// looksRandom reports whether s could be generated: it mixes digits with both
// cases of letters, which words, hashes and UUIDs do not.
func looksRandom(s string) bool {
	return digit.occursIn(s) && upper.occursIn(s) && lower.occursIn(s)
}
