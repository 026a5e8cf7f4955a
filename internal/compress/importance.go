package compress

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// shorten returns the cuts that leave the important parts of text. It has none for
// source code, diffs and markup, of which any part may be needed exactly.
func shorten(text string, q query) verdict {
	if json.Valid([]byte(text)) {
		return verdict{kindJSON, cutJSON(text, q)}
	}
	return shortenLines(text, q)
}

// troubleSigns are what lower-case text has if it tells of an error or a warning.
// The last four are HTTP statuses in access logs.
var troubleSigns = []string{
	"err", "fail", "fatal", "panic", "exception", "traceback", "warn", "crit", "severe", "assert", "abort", "crash",
	"denied", "refused", "reject", "forbidden", "unauthori", "timeout", "timed out", "killed", "segfault", "deadlock", "data race",
	"not found", "no such", "not ok", "cannot", "can't", "could not", "unable", "invalid", "unexpected", "missing", "unhealthy",
	"deprecat", "vulnerab", "✗", "✘", "✕", "❌", `" 4`, `" 5`, "status=4", "status=5",
}

func tellsOfTrouble(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(troubleSigns, func(sign string) bool { return strings.Contains(text, sign) })
}

// A query is the words of what was asked: the user's prompt and the call's input.
type query map[string]bool

// maxQueryMatches is how many items a word may be in and still single them out.
const maxQueryMatches = 20

func newQuery(texts ...string) query {
	q := make(query)
	for _, text := range texts {
		for word := range wordsOf(text) {
			if len(word) >= 4 || len(word) >= 2 && strings.ContainsFunc(word, unicode.IsDigit) {
				q[word] = true
			}
		}
	}
	return q
}

func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// mark sets keep for the items that a word of q singles out.
func (q query) mark(items []string, keep []bool) {
	matches := make(groups)
	for i, item := range items {
		for word := range wordsOf(item) {
			if q[word] {
				matches.add(word, i)
			}
		}
	}
	matches.markUpTo(maxQueryMatches, keep)
}

// groups lists, in order, the items that have each trait.
type groups map[string][]int

func (g groups) add(trait string, item int) {
	if items := g[trait]; len(items) == 0 || items[len(items)-1] != item {
		g[trait] = append(items, item)
	}
}

// markUpTo sets keep for the items of each group that has no more than size.
func (g groups) markUpTo(size int, keep []bool) {
	for _, items := range g {
		if len(items) <= size {
			for _, i := range items {
				keep[i] = true
			}
		}
	}
}

// markEnds sets keep for the first and last item of each group.
func (g groups) markEnds(keep []bool) {
	for _, items := range g {
		keep[items[0]], keep[items[len(items)-1]] = true, true
	}
}

// markRange sets keep from first up to end, as far as there are items.
func markRange(keep []bool, first, end int) {
	for i := max(first, 0); i < min(end, len(keep)); i++ {
		keep[i] = true
	}
}

// gaps yields the first and last index of each run of items that are not kept.
func gaps(keep []bool) iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		for i := 0; i < len(keep); i++ {
			if keep[i] {
				continue
			}
			first := i
			for i+1 < len(keep) && !keep[i+1] {
				i++
			}
			if !yield(first, i) {
				return
			}
		}
	}
}

// isWorthwhile reports whether c saves enough to be worth the break in the text.
func (c cut) isWorthwhile() bool { return c.End-c.Start > 3*len(c.Note) }
