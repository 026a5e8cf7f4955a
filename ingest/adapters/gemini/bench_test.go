package gemini_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"observer/ingest/adapters/gemini"
	"observer/ingest/adaptertest"
)

var benchMB = flag.Int("mb", 10, "size of the benchmark's logs")

// exchange is what one tool call appends: its message three times, and then its result.
const exchange = `{%[1]s}
{%[1]s,"toolCalls":[{%[2]s,"status":"scheduled"}]}
{%[1]s,"toolCalls":[{%[2]s,"status":"success","result":%[3]s}]}
{"id":"u","type":"user","content":%[3]s}
{"$set":{"lastUpdated":"2026-09-14T09:00:00Z"}}
`

func BenchmarkChats(b *testing.B) {
	home := b.TempDir()
	dir := filepath.Join(home, ".gemini", "tmp", "bakery", "chats")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		b.Fatal(err)
	}
	source := strings.Repeat(`if loaf.Weight > limit { return \"heavy\" }\n`, 100)
	for session := range *benchMB {
		var chat []byte
		for len(chat) < 1<<20 {
			id := fmt.Sprint(session, "-", len(chat))
			chat = fmt.Appendf(chat, exchange,
				`"id":"`+id+`","timestamp":"2026-09-14T09:00:00Z","type":"gemini","content":"Reading `+id+`","model":"gemini-2.5-pro","tokens":{"input":900,"output":9}`,
				`"id":"c","name":"read_file","args":{"file_path":"`+id+`"}`,
				`[{"functionResponse":{"response":{"output":"`+id+source+`"}}}]`)
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("session-%d.jsonl", session)), chat, 0o600); err != nil {
			b.Fatal(err)
		}
	}
	b.SetBytes(int64(*benchMB) << 20)
	for b.Loop() {
		adaptertest.Rescanner(b, gemini.Adapter(), home)()
	}
}
