package render

import (
	"io"
	"strings"
)

// TerminalNotes writes each note as a paragraph. It breaks lines only between
// words, so that a path stays whole and can be copied.
func TerminalNotes(w io.Writer, notes []string, s Style) error {
	var out strings.Builder
	for _, note := range notes {
		used := 0
		for word := range strings.FieldsSeq(Printable(note)) {
			width := displayWidth(word)
			if used > 0 && s.Width > 0 && used+1+width > s.Width {
				out.WriteString("\n  ")
				used = 2
			} else if used > 0 {
				out.WriteByte(' ')
				used++
			}
			out.WriteString(word)
			used += width
		}
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// MarkdownNotes writes notes as a list.
func MarkdownNotes(w io.Writer, notes []string) error {
	var out []byte
	for _, note := range notes {
		out = append(appendMarkdownText(append(out, "- "...), note), '\n')
	}
	_, err := w.Write(out)
	return err
}
