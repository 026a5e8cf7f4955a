package suggest

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestBlockLeavesEveryOtherByte(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"text", " ", "\n", "\r\n", "\r", bom, "\xff", "\n```\n", "\n~~~", "<!-- note -->"})
	rapid.Check(t, func(t *rapid.T) {
		reread := func(text string, exists bool) document {
			d, err := parseDocument(text, exists)
			if err != nil {
				t.Fatal(err)
			}
			return d
		}
		text := strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), "")
		original := reread(text, text != "" || rapid.Bool().Draw(t, "exists"))

		first := reread(original.with([]string{"one"}).String(), true)
		second := reread(first.with([]string{"two", "", "three"}).String(), true)
		switch {
		case !strings.HasPrefix(first.String(), text) || first.block == "":
			t.Fatalf("added as %q", first)
		case first.with([]string{"one"}) != first:
			t.Fatal("a second run changes it")
		case second.before != first.before || second.after != first.after:
			t.Fatalf("replaced as %q", second)
		case second.without() != original:
			t.Fatalf("removed to %#v", second.without())
		}
	})
}

func TestMarkers(t *testing.T) {
	spell := strings.NewReplacer("S", startMarker, "E", endMarker)
	for text, want := range map[string]string{ // what removing the block leaves
		"a\nS\nx\nE\nb": "a\nb", bom + "S\r\nE\r\n": bom, "see `S`\n": "see `S`\n", "```\nS\nE\n```\n": "```\nS\nE\n```\n",
		"Run observer:suggest weekly\nS\nE\n": "Run observer:suggest weekly\n", "<!-- observer:suggest -->\n": "refused", "observer:suggest:end\n": "refused",
		"S\n": "refused", "E\n": "refused", "E\nS\n": "refused", "S\nE\nS\nE\n": "refused", "S\nx E\n": "refused", "a\x00": "refused",
	} {
		got := "refused"
		if d, err := parseDocument(spell.Replace(text), true); err == nil {
			got = d.without().String()
		}
		if got != spell.Replace(want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
