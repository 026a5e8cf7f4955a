package scrub

import (
	"strings"
	"testing"
)

func TestExcerpt(t *testing.T) {
	tests := []struct {
		name, text string
		limit      int
		want       string
	}{
		{"fits", "abc", 3, "abc"},
		{"no room", "abc", 0, ""},
		{"no room for the marker", "abcdef", 4, "abcd"},
		{"head and tail", "abc" + strings.Repeat("x", 1<<20) + "def", 13, "abc" + ellipsis + "def"},
		{"between runes", strings.Repeat("日", 100), 17, "日" + ellipsis + "日"},
		{"grows past the limit", "a\x00b\x00c\x00d\x00e", 9, "a" + ellipsis + "e"},
	}
	for _, tt := range tests {
		if got := Excerpt(tt.text, tt.limit); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestExcerptLeaksNothingAtAnyCut(t *testing.T) {
	filler := strings.Repeat("some text\n", 2000)
	key := privateKey("RSA PRIVATE KEY", "\n", 25)
	for _, secret := range []string{
		"ghp_" + random(36),
		`"password": "` + random(12) + " " + random(12) + `"`,
		"https://bob:" + random(300) + "@example.com",
		"curl \\\n -u bob:" + random(12),
		"eyJ" + random(30) + "." + random(3*reach) + "." + random(43),
		key,
		key[:len(key)-40],
		strings.Replace(key, "\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1),
		privateKey("PRIVATE KEY", `\n`, 25),
		privateKey("PGP PRIVATE KEY BLOCK", "\n", 100),
	} {
		b := []byte(secret + "\n" + filler + secret)
		for limit := 1; limit < 2*len(secret)+20; limit += 1 + len(secret)/1000*6 {
			got := string(AppendExcerpt(nil, b, limit))
			if strings.ContainsAny(got, "qZXj79") {
				t.Errorf("%.30q at limit %d leaks: %.300q", secret, limit, got)
				break
			}
		}
	}
}
