//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"observer/ingest/feed"
)

func TestFeedServes(t *testing.T) {
	t.Parallel()
	h := liveHome{t, t.TempDir()}
	h.log("one", "09:00:00", "user", `{"content":"Build it"}`)
	s := h.serve("feed")
	s.expect(http.StatusUnauthorized, "GET", "/api/feed")
	s.expect(http.StatusForbidden, "GET", "/api/feed", s.bearer(), "Origin: http://localhost:1")
	s.expect(http.StatusForbidden, "GET", "/api/feed", s.bearer(), "Host: example.com")
	s.expect(http.StatusNotFound, "GET", "/api/cost", s.bearer())
	if _, page := s.expect(http.StatusOK, "GET", "/"); !strings.Contains(page, "feed.js") || strings.Contains(page, "Build it") {
		t.Errorf("got the page %s", page)
	}

	var first, next feed.Snapshot
	must(h, json.Unmarshal([]byte(s.get("feed")), &first))
	h.call("one", "09:00:01", "t1", "make")
	must(h, json.Unmarshal([]byte(s.get("feed?after="+first.Events[0].ID)), &next))
	if len(next.Events) != 1 || next.Events[0].Target != "make" {
		t.Errorf("got %+v, want the call alone", next)
	}
	if files, _ := filepath.Glob(filepath.Join(h.dir, ".observer", "*")); len(files) != 1 {
		t.Errorf("got %v, want the token alone", files)
	}
}

func TestFeedWatches(t *testing.T) {
	t.Parallel()
	h := liveHome{t, t.TempDir()}
	h.log("one", "09:00:00", "user", `{"content":"Build it"}`)
	out := filepath.Join(h.dir, "public", "feed.json")
	cmd := h.command("feed", "--watch", "one", "--out", out, "--every", "0.01")
	must(h, cmd.Start())
	await := func(events int, problem bool) {
		t.Helper()
		for hung := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			var snapshot feed.Snapshot
			if data, err := os.ReadFile(out); err == nil {
				must(h, json.Unmarshal(data, &snapshot)) // never half written
			}
			if len(snapshot.Events) == events && (snapshot.Problem != "") == problem {
				return
			}
			if time.Now().After(hung) {
				t.Fatalf("got %+v, want %d events", snapshot, events)
			}
		}
	}
	await(1, false)
	h.ran("one", "09:00:01", "t1", "make", 0)
	await(3, false)
	must(h, os.RemoveAll(filepath.Join(h.dir, ".claude")))
	await(3, true)
	h.log("one", "09:00:02", "user", `{"content":"Anew"}`)
	await(4, false)
	must(h, cmd.Process.Signal(syscall.SIGTERM))
	must(h, cmd.Wait())
}
