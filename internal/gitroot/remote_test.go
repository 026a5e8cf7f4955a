package gitroot

import (
	"testing"

	"pgregory.net/rapid"
)

func TestNormalizeRemote(t *testing.T) {
	for url, want := range map[string]string{
		"":                             "",
		"git@host:a/b.git":             "host/a/b",
		"host:/a/b":                    "host/a/b",
		"https://u:p@host/a/b":         "host/a/b",
		"https://HOST:8443/a/B.git/":   "host/a/B",
		"https://host/a/b.git?token=x": "host/a/b",
		"ssh://git@[::1]:22/a/b.git":   "[::1]/a/b",
		"file:///srv/b.git":            "/srv/b",
		"/srv/b/.git":                  "/srv/b",
		`C:\srv\b.git`:                 `C:\srv\b`,
	} {
		if got := NormalizeRemote(url); got != want {
			t.Errorf("NormalizeRemote(%q) = %q, want %q", url, got, want)
		}
	}
}

func TestEveryCloneURLGivesTheSameRemote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		url := rapid.StringMatching(`((https|ssh|git)://([ -~]+@)?host(:[0-9]+)?/|([a-z]+@)?host:)a/b(\.git)?/?`).Draw(t, "url")
		if got := NormalizeRemote(url); got != "host/a/b" {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzNormalizeRemote(f *testing.F) {
	f.Add("user:p/a?s#s@")
	f.Fuzz(func(t *testing.T, credentials string) {
		url := "https://u" + credentials + "@host/a/b"
		if got := NormalizeRemote(url); got != "host/a/b" {
			t.Errorf("NormalizeRemote(%q) = %q", url, got)
		}
	})
}
