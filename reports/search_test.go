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
	c.Messages[len(c.Messages)-1].Text.Hash = c.store(text)
}

// output adds a tool call with the text that it returned.
func (c *conversation) output(text string) {
	c.call(event.Web, "", 100)
	c.Actions[len(c.Actions)-1].Output.Hash = c.store(text)
}

func (c *conversation) store(text string) (hash uint64) {
	hash, start := xxh3.HashString(text), len(c.TextBytes)
	c.TextBytes = append(c.TextBytes, text...)
	c.Texts = append(c.Texts, event.Text{Hash: hash, Start: start, End: len(c.TextBytes)})
	return hash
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

func TestSearchRanksLongOutputsByWholeWordsToo(t *testing.T) {
	c := newConversation("claude-code", "s")
	c.Sessions = append(c.Sessions, event.Session{Origin: c.at, Title: "Clean up"})
	c.write(event.Prompt, "diskette")
	c.output("a disk")
	c.output("the disk" + strings.Repeat(".", 592))
	c.output("no diskette" + strings.Repeat(".", 589))
	c.output("diskettes")
	source := sourceOf(t, c)
	want := []float64{2.971, 2.462, 2.25, 0.957, 0.25} // 2 + 200/206, 1.5 + 200/208, 2 + 200/800, 200/209, 200/800
	for limit := 1; limit <= len(want); limit++ {
		results, err := source.Search(t.Context(), everything, SearchOptions{Query: "disk", Limit: limit})
		if err != nil {
			t.Fatal(err)
		}
		var got []float64
		for _, hit := range results.Rows {
			got = append(got, hit.Relevance)
		}
		if diff := cmp.Diff(want[:limit], got); diff != "" || results.Matches != 5 || results.Rows[0].Title != "Clean up" {
			t.Errorf("limit %d: %d matches, the first in %q %s", limit, results.Matches, results.Rows[0].Title, diff)
		}
	}
}
