package compress

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	// A line is routine if more than this many have its shape. Logs are mostly such lines.
	maxRareLines = 5

	// How many lines are kept at each end.
	logEndLines  = 10
	textEndLines = 40

	// Other text has no repeats to go by, so it is cut only when it is this long.
	minTextBytes = 12 << 10

	// How many lines are kept around one that tells of trouble, beside its stack trace.
	linesBefore, linesAfter = 2, 3
)

// shortenLines leaves out the routine lines of a log, or the middle of other text.
func shortenLines(text string, q query) verdict {
	lines := slices.Collect(strings.Lines(text))
	if looksLikeSource(lines) {
		return verdict{}
	}
	keep, shapes := make([]bool, len(lines)), make(groups)
	for i, line := range lines {
		shapes.add(shapeOf(line), i)
	}
	shapes.markUpTo(maxRareLines, keep)
	kind, endLines := kindLogs, logEndLines
	switch {
	case 2*routineBytes(lines, keep) >= len(text):
		shapes.markEnds(keep)
	case len(text) < minTextBytes:
		return verdict{}
	default:
		kind, endLines = kindText, textEndLines
		for i, line := range lines {
			keep[i] = strings.HasPrefix(line, "#") // a heading
		}
	}
	markRange(keep, 0, endLines)
	markRange(keep, len(lines)-endLines, len(lines))
	markTrouble(lines, keep)
	q.mark(lines, keep)
	return verdict{kind, cutLines(lines, keep)}
}

func routineBytes(lines []string, isRare []bool) (bytes int) {
	for i, line := range lines {
		if !isRare[i] {
			bytes += len(line)
		}
	}
	return bytes
}

// shapeOf returns a line without what varies among lines of its kind: the words
// that are numbers, paths or identifiers.
func shapeOf(line string) string {
	var shape strings.Builder
	for word := range strings.FieldsSeq(line) {
		if name, value, ok := strings.Cut(word, "="); ok && !varies(name) {
			shape.WriteString(name + "=")
			word = value
		}
		if varies(word) {
			word = "*"
		}
		shape.WriteString(word + " ")
	}
	return shape.String()
}

func varies(word string) bool {
	last := ' '
	for _, r := range word {
		isJoined := unicode.IsUpper(r) && unicode.IsLower(last) || unicode.IsLetter(r) && (last == '.' || last == ':')
		if isJoined || unicode.IsDigit(r) || r == '/' || r == '_' {
			return true
		}
		last = r
	}
	return false
}

// markTrouble sets keep for the lines that tell of trouble, those around them, and
// the indented lines that follow.
func markTrouble(lines []string, keep []bool) {
	end := 0 // of the lines that follow the latest trouble
	for i, line := range lines {
		switch {
		case tellsOfTrouble(line):
			markRange(keep, i-linesBefore, i)
			end = i + 1 + linesAfter
		case i <= end && end > 0 && (line[0] == ' ' || line[0] == '\t'):
			end = max(end, i+2) // Go's traces indent every other line
		}
		keep[i] = keep[i] || i < end
	}
}

func cutLines(lines []string, keep []bool) (cuts []cut) {
	starts := make([]int, len(lines)+1)
	for i, line := range lines {
		starts[i+1] = starts[i] + len(line)
	}
	for first, last := range gaps(keep) {
		if c := (cut{starts[first], starts[last+1], fmt.Sprintf("[lines %d-%d left out]\n", first+1, last+1)}); last > first && c.isWorthwhile() {
			cuts = append(cuts, c)
		}
	}
	return cuts
}

var (
	sourceStarts = []string{"func ", "def ", "class ", "import ", "from ", "return ", "if ", "for ", "const ", "let ", "var ", "#include", "//", "</", "- name:"}
	sourceEnds   = []string{"{", ";", ",", ">"}
)

// looksLikeSource reports whether lines are a diff, or a tenth of them code or markup.
func looksLikeSource(lines []string) bool {
	count := 0
	for _, line := range lines {
		if strings.HasPrefix(line, "@@ -") {
			return true
		}
		line = strings.TrimSpace(line)
		if slices.ContainsFunc(sourceStarts, func(s string) bool { return strings.HasPrefix(line, s) }) ||
			slices.ContainsFunc(sourceEnds, func(s string) bool { return strings.HasSuffix(line, s) }) {
			count++
		}
	}
	return 10*count > len(lines)
}
