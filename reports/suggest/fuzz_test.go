package suggest

import (
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"observer/internal/cmdline"
)

// FuzzBlock checks that a block can be written into any file that is accepted, and
// taken out again, with no other change.
func FuzzBlock(f *testing.F) {
	for _, text := range []string{"", bom + "a\r\n", "```\n" + startMarker + "\n```\nb", "a\n\n" + startMarker + "\nold\n" + endMarker + "\nb\n", "~~~\n`" + endMarker + "`"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		original, err := parseDocument(text, true)
		if err != nil {
			return
		}
		written := original.with([]string{"one", "", "two"})
		reread, err := parseDocument(written.String(), true)
		if err != nil || reread != written || reread.with([]string{"one", "", "two"}) != written {
			t.Fatalf("%#v was read as %#v, with error %v", written, reread, err)
		}
		if got := reread.without().String(); original.block == "" && got != text {
			t.Fatalf("removing it leaves %q", got)
		}
	})
}

// FuzzGrammar checks that a command which may be quoted has nothing that a shell or
// Markdown would act on, and names nothing private or outside the tree.
func FuzzGrammar(f *testing.F) {
	for _, line := range []string{"CI=1 go test -tags fts5 ./...", "cd web && pnpm run test", "source .venv/bin/activate && python3 -m pytest -c .env tests", "make test `id`"} {
		f.Add(line)
	}
	tree := treeOf(f, fstest.MapFS{"tests/test_a.py": {}, ".env": {}, ".venv/bin/activate": {}, "web/package.json": {}})
	inert, private := regexp.MustCompile(`^[\w./@+,:= -]+$`), regexp.MustCompile(`(^|[ =])(/|\.\./|\.env( |$))`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, call := range cmdline.Parse(line) {
			text := strings.ReplaceAll(call.String(), " && ", " ")
			if tree.mayQuote(call.Command, call.Dir) && (!inert.MatchString(text) || private.MatchString(text)) {
				t.Fatalf("%q may be quoted", call)
			}
		}
	})
}
