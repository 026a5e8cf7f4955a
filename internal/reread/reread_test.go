package reread

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"
	"pgregory.net/rapid"
)

var (
	readAt         = time.Date(2026, 9, 1, 12, 0, 0, 0, time.UTC)
	earlier, later = readAt.Add(-time.Hour), readAt.Add(time.Hour)
)

func (r Read) returning(result string) Read {
	r.At, r.Hash, r.Bytes, r.Excerpt = readAt, xxh3.HashString(result), len(result), result
	return r
}

func TestLayouts(t *testing.T) {
	const reminder = "\n\n<system-reminder>\nMind the gap.\n</system-reminder>"
	claude := Read{Tool: "claude-code"}
	shell := func(command string, first, last int) Read {
		return Read{Tool: "codex", Command: command, FirstLine: first, LastLine: last}
	}
	for name, test := range map[string]struct {
		read Read
		want Verdict
	}{
		"numbered":        {claude.returning("1\tone\n2\t\n3\ttwo\n4\t"), Unchanged},
		"reminder":        {claude.returning("1\tone\n2\t\n3\ttwo\n4" + reminder), Unchanged},
		"arrows":          {claude.returning("     1→one\n     2→\n     3→two\n     4→" + reminder + "\n"), Unchanged},
		"no empty end":    {claude.returning("1\tone\n2\t\n3\ttwo"), Unchanged},
		"unnumbered":      {claude.returning("one\n\ntwo\n"), Unchanged},
		"offset":          {Read{Tool: "claude-code", FirstLine: 3, LastLine: 3}.returning("3\ttwo"), RangeUnchanged},
		"trimmed cat":     {Read{Tool: "claude-code", Command: "cat f"}.returning("one\n\ntwo" + reminder), Unchanged},
		"cat":             {shell("cat f", 0, 0).returning("one\n\ntwo\n"), Unchanged},
		"sed to the end":  {shell("sed -n 1,200p f", 0, 200).returning("one\n\ntwo\n"), Unchanged},
		"sed to a limit":  {shell("sed -n 1,3p f", 0, 3).returning("one\n\ntwo\n"), RangeUnchanged},
		"nl":              {shell("nl f", 0, 0).returning("     1\tone\n       \n     2\ttwo\n"), Unchanged},
		"nl and sed":      {shell("nl -ba f | sed -n 2,9p", 2, 9).returning("     2\t\n     3\ttwo\n"), RangeUnchanged},
		"cline":           {Read{Tool: "cline"}.returning("1 | one\n2 | \n3 | two"), Unchanged},
		"opencode":        {Read{Tool: "opencode"}.returning("<path>f</path>\n<content>\n1: one\n2: \n3: two\n\n(3 lines)\n</content>"), Unchanged},
		"plain read tool": {Read{Tool: "pi"}.returning("one\n\ntwo\n"), Unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			for file, want := range map[File]Verdict{
				{"one\n\ntwo\n", later}:   test.want, // only touched
				{"one\n\ntwO\n", later}:   Changed,
				{"one\n\ntwO\n", earlier}: Unknown, // the old time does not vouch for it
				{"", later}:               Changed,
			} {
				if got := file.Compare(test.read); got != want {
					t.Errorf("%q: got %s, want %s", file.text, got, want)
				}
			}
		})
	}
}

func TestWhatCannotBeProved(t *testing.T) {
	var long, shown strings.Builder
	for i := 1; i <= defaultLineLimit+5; i++ {
		if long.WriteString("x\n"); i <= defaultLineLimit {
			fmt.Fprintf(&shown, "\n%d\tx", i)
		}
	}
	claude := Read{Tool: "claude-code"}
	for name, test := range map[string]struct {
		file File
		read Read
		want Verdict
	}{
		"no result logged":     {File{"", earlier}, Read{Tool: "cursor"}.returning(""), Unknown},
		"cut by the tool":      {File{"a\nb\n", earlier}, Read{Tool: "pi"}.returning("a\n[cut]"), Unknown},
		"default limit":        {File{long.String(), later}, claude.returning(shown.String()[1:]), RangeUnchanged},
		"CRLF all along":       {File{"a\r\n", earlier}, claude.returning("1\ta\n2\t"), Unchanged},
		"CRLF, perhaps new":    {File{"a\r\n", later}, claude.returning("1\ta\n2\t"), Unknown},
		"CRLF that cat shows":  {File{"a\r\n", earlier}, Read{Tool: "codex", Command: "cat f"}.returning("a\n"), Unknown},
		"an added blank line":  {File{"a\n\n", earlier}, claude.returning("1\ta\n2\t"), Unknown},
		"range beyond the end": {File{"a\n", later}, Read{Tool: "pi", FirstLine: 7, LastLine: 9}.returning("g\n"), Changed},
	} {
		if got := test.file.Compare(test.read); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestUnchangedMeansEqual(t *testing.T) {
	texts := rapid.StringMatching(`[ab \n]{0,5}`)
	rapid.Check(t, func(t *rapid.T) {
		was, is, last := texts.Draw(t, "was"), texts.Draw(t, "is"), rapid.IntRange(1, 7).Draw(t, "last")
		lines := strings.SplitAfter(was, "\n")
		read := Read{Tool: "codex", Command: "head f", LastLine: last}.returning(strings.Join(lines[:min(last, len(lines))], ""))
		if (File{is, earlier}).Compare(read) == Unchanged && is != was {
			t.Fatal("a different file is called unchanged")
		}
	})
}

func TestOpenTakesOnlySmallRegularFiles(t *testing.T) {
	folder := t.TempDir()
	large := filepath.Join(folder, "large")
	if err := os.WriteFile(large, make([]byte, MaxBytes+1), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{folder: "not a regular file", large: "over 4 MiB"} {
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
