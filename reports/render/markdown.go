package render

import (
	"fmt"
	"io"
	"strings"

	"observer/reports/table"
)

// Markdown writes t as a GitHub-flavoured table, with its title as a heading
// and its total in bold.
func Markdown(w io.Writer, t table.Table) error {
	var head, total []byte
	if t.Title != "" {
		head = append(appendMarkdownText([]byte("## "), t.Title), "\n\n"...)
	}
	alignments := []byte("|")
	for _, c := range t.Columns {
		head = append(appendMarkdownText(append(head, "| "...), c.Heading()), ' ')
		if c.Kind.IsNumeric() {
			alignments = append(alignments, " ---: |"...)
		} else {
			alignments = append(alignments, " --- |"...)
		}
	}
	head = fmt.Appendf(head, "|\n%s\n", alignments)

	if len(t.Total) == len(t.Columns) {
		total = appendMarkdownTotal(nil, t)
	}
	return stream(w, t, head, func(b []byte, row []any) []byte {
		for i, cell := range row {
			b = append(appendMarkdownCell(append(b, "| "...), t.Columns[i].Kind, cell), ' ')
		}
		return append(b, "|\n"...)
	}, total)
}

func appendMarkdownTotal(b []byte, t table.Table) []byte {
	for i, cell := range t.Total {
		b = append(b, "| "...)
		if text := strings.TrimSpace(totalCell(t.Columns[i].Kind, cell, Cell)); text != "" {
			b = append(appendMarkdownText(append(b, "**"...), text), "** "...)
		}
	}
	return append(b, "|\n"...)
}

func appendMarkdownCell(b []byte, kind table.Kind, cell any) []byte {
	if s, ok := cell.(string); ok {
		return appendMarkdownText(b, s)
	}
	return appendReadable(b, kind, cell)
}

var markdownSpecial = special("\\`*_[]<>|&~$:@#.")

// appendMarkdownText appends s with a backslash before whatever could start
// markup, HTML, math or a link, or end the cell.
func appendMarkdownText(b []byte, s string) []byte {
	if !markdownSpecial.occursIn(s) {
		return append(b, s...)
	}
	s = Printable(s)
	for i := range len(s) {
		if markdownSpecial[s[i]] && isMarkup(s[:i], s[i], s[i+1:]) {
			b = append(b, '\\')
		}
		b = append(b, s[i])
	}
	return b
}

// isMarkup reports whether the special byte c has a meaning where it stands.
// Sparing the rest keeps paths and model names readable as source.
func isMarkup(before string, c byte, after string) bool {
	switch c {
	case '_':
		return before == "" || after == "" || !isAlphanumeric(before[len(before)-1]) || !isAlphanumeric(after[0])
	case ':':
		return strings.HasPrefix(after, "//")
	case '.':
		return strings.EqualFold(before[max(0, len(before)-3):], "www")
	case '$':
		return strings.Contains(after, "$")
	default:
		return c <= '~'
	}
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
