package ingest

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestReadLineAccountsForEveryByte(t *testing.T) {
	const limit = 40
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.StringMatching(`[a\r]{0,60}`)).Draw(t, "lines"), "\n")
		input := &lineReader{Reader: bufio.NewReaderSize(strings.NewReader(text), 16), limit: limit}
		for whole := range strings.Lines(text) {
			want, ended := strings.CutSuffix(whole, "\n")
			tooLong := len(want) > limit
			if tooLong {
				want = ""
			}
			got, err := input.next()
			if err != nil || string(got.text) != want || got.size != int64(len(whole)) || got.ended != ended || got.tooLong != tooLong {
				t.Fatalf("%q gives %+v and %v", whole, got, err)
			}
		}
		if _, err := input.next(); !errors.Is(err, io.EOF) {
			t.Fatalf("got %v at the end", err)
		}
	})
}

func TestLastObjectStart(t *testing.T) {
	const next = `{"text":"a } \" { \\","n":{"m":1}}`
	for torn, salvaged := range map[string]bool{
		`{"type":"us`:       true,
		`{"n":12`:           true,
		"\x00\x00\x00":      true,
		`{"whole":true}`:    true,
		`{"message":`:       false, // it may be the torn record's own value
		`{"list":[`:         false,
		`{"list":[{"a":1},`: false,
	} {
		want := -1
		if salvaged {
			want = len(torn)
		}
		if got := lastObjectStart([]byte(torn + next)); got != want {
			t.Errorf("after %q: got %d, want %d", torn, got, want)
		}
	}
}
