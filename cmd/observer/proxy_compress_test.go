//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestProxyCompressesAndKeepsThePrefix(t *testing.T) {
	t.Parallel()
	received := make(chan string, 1)
	p := startProxy(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // what is missing shows below
		received <- r.Header.Get("Content-Encoding") + string(body)
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, sse(responseEvent(fmt.Sprint("resp_", len(body)), 1100)))
	})
	config, err := os.ReadFile(filepath.Join(p.home, ".observer", "config.toml"))
	must(p, err)
	turn := func(on bool) {
		p.put(".observer/config.toml", fmt.Sprintf("%s[compression.conversation]\nenabled = %v\nmode = 'cache'\npreserve_last_n = 5\n", config, on))
	}

	var log strings.Builder
	for n := range 500 {
		fmt.Fprintf(&log, "copied row %03d\n", n+1)
	}
	output, _ := json.Marshal(log.String()) // a string always encodes
	items := `{"input":[{"role":"user","content":"Copy the table."}`
	send := func(callID string) string {
		if callID != "" {
			items += fmt.Sprintf(`,{"type":"function_call","call_id":%q,"name":"shell","arguments":"{}"},{"type":"function_call_output","call_id":%[1]q,"output":%s}`, callID, output)
		}
		p.post("/v1/responses", encoded("zstd", items+"]}"), "Content-Encoding: zstd")
		return strings.TrimSuffix(<-received, "]}")
	}

	turn(true)
	if got := send(""); !strings.HasPrefix(got, "zstd") {
		t.Errorf("a request with nothing to shorten became %s", got)
	}
	first := send("call_1")
	id := regexp.MustCompile(`\[lines 11-490 left out\].* output (\w+)`).FindStringSubmatch(first)
	if id == nil {
		t.Fatalf("sent %s", first)
	}
	if got := p.run("output", id[1], "11-12"); got != "copied row 011\ncopied row 012\n" {
		t.Errorf("the note's command gave %q", got)
	}

	turn(false)
	if added, ok := strings.CutPrefix(send("call_2"), first); !ok || !strings.Contains(added, string(output)) {
		t.Errorf("with the switch off, want the same prefix and then a whole result; got %s", added)
	}
	if response, _ := p.post("/v1/responses", "", "Upgrade: websocket", "Originator: codex_exec"); response.StatusCode != http.StatusUpgradeRequired {
		t.Errorf("Codex's socket got %s", response.Status)
	}

	// The log less its last line end is 7,499 bytes. gpt-5 costs $1.25 a million tokens,
	// and $0.125 from the cache.
	p.stop()
	var report struct{ Total map[string]float64 }
	must(p, json.Unmarshal([]byte(p.run("compression", "--json")), &report))
	total := report.Total
	if want := total["saved_bytes"] / 4 * (1.25 + 0.125) / 1e6; total["original_bytes"] != 7499 || total["saved_bytes"] < 6500 || math.Abs(total["saved_usd"]-want) > 1e-9 {
		t.Errorf("got %v, want $%v", total, want)
	}

	p.run("uninstall", "--purge", "--force")
	if left, err := os.ReadDir(filepath.Join(p.home, ".observer")); err == nil {
		t.Errorf("a purge left %v", left)
	}
}
