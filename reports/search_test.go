package reports

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zeebo/xxh3"
	"pgregory.net/rapid"

	"observer/ingest/event"
)

// write adds a message with its text.
func (c *conversation) write(role event.Role, text string) {
	c.say(role, 100)
	c.Messages[len(c.Messages)-1].Text.Hash = xxh3.HashString(text)
	start := len(c.TextBytes)
	c.TextBytes = append(c.TextBytes, text...)
	c.Texts = append(c.Texts, event.Text{Hash: c.Messages[len(c.Messages)-1].Text.Hash, Start: start, End: len(c.TextBytes)})
}

func TestSearch(t *testing.T) {
	c := newConversation("claude-code", "s")
	for _, text := range []string{"Disk\n FULL again", "the full disk", "diskette fully used", "disk", `f("x") is 100% a.b`, "aXb", "ÉTÉ"} {
		c.write(event.Reply, text)
	}
	c.write(event.Context, "disk full reminder")
	source := sourceOf(t, c)
	for query, want := range map[string][]string{
		"disk full":      {"«Disk FULL» again", "the «full» «disk»", "«disk»ette «full»y used"},
		`"full disk"`:    {"the «full disk»"},
		`"disk full" ag`: {"«Disk FULL ag»ain"},
		"a.b":            {`f("x") is 100% «a.b»`},
		`f("x") %`:       {`«f("x")» is 100«%» a.b`},
		"été":            {"«ÉTÉ»"},
		`.* ' or 1=1 --`: nil,
		`$limit {{ \`:    nil,
	} {
		results, err := source.Search(t.Context(), everything, SearchOptions{Query: query})
		if err != nil {
			t.Fatal(query, err)
		}
		var got []string
		for _, hit := range results.Rows {
			got = append(got, hit.Snippet)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(query, diff)
		}
	}
}

func TestSnippetMarksAnyWordOfAText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-cé😀.*+?()\[\]\\$^|{]{1,30}`), 1, 40).Draw(t, "words")
		word := rapid.SampledFrom(words).Draw(t, "word")
		terms, err := parseSearch(strings.ToUpper(word))
		if err != nil {
			t.Fatal(err)
		}
		if got := terms.snipper().snippet(strings.Join(words, "\n"), 16); !strings.Contains(got, "«"+word+"»") {
			t.Fatalf("%q is not marked in %q", word, got)
		}
	})
}
