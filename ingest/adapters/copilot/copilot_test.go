package copilot_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"observer/ingest"
	"observer/ingest/adapters/copilot"
	"observer/ingest/adaptertest"
)

func TestSuite(t *testing.T) { adaptertest.Run(t, copilot.Adapter()) }

func FuzzLogs(f *testing.F) { adaptertest.Fuzz(f, copilot.Adapter()) }

// A chat's values are tiny, so parsed whole it would take thirty times its size.
func TestALongChatIsParsedARequestAtATime(t *testing.T) {
	requests := make([]string, 200)
	for i := range requests {
		requests[i] = fmt.Sprintf(`{"requestId":"r%d","promptTokens":9,"variables":[%s{}]}`, i, strings.Repeat(`{"id":1},`, 1000))
	}
	requests[7] = `{"requestId":}`
	chat := `{"requests":[` + strings.Join(requests, ",") + `]}`
	for name, text := range map[string]string{"s.json": chat, "s.jsonl": `{"kind":0,"v":` + chat + "}\n"} {
		home := t.TempDir()
		path := filepath.Join(home, ".config/Code/User/workspaceStorage/w/chatSessions", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		batches := adaptertest.Rescanner(t, copilot.Adapter(), home)()
		runtime.ReadMemStats(&after)
		turns, skips := 0, 0
		for _, batch := range batches {
			turns, skips = turns+len(batch.Turns), skips+len(batch.Skips)
		}
		if times := int(after.TotalAlloc-before.TotalAlloc) / len(text); turns != 199 || skips != 1 || times > 15 {
			t.Errorf("%s: %d turns and %d skips, with %d times its size allocated", name, turns, skips, times)
		}
	}
}

// BenchmarkScan reads COPILOT_BENCH_MB megabytes (default 8) of each kind of log,
// in sessions of 100 steps. A step is a model call and a file read of 4 KB.
func BenchmarkScan(b *testing.B) {
	megabytes := 8
	_, _ = fmt.Sscan(os.Getenv("COPILOT_BENCH_MB"), &megabytes)
	for _, kind := range []struct{ name, path, head, step string }{
		{"cli", ".copilot/session-state/ID/events.jsonl", "", `{"type":"session.usage_record","id":"uID","timestamp":"2026-09-14T09:00:00Z","data":{"usage":{"model":"gpt-5","inputTokens":900,"outputTokens":40}}}
{"type":"assistant.message","id":"mID","data":{"content":"Reading file ID."}}
{"type":"tool.execution_start","id":"sID","data":{"toolCallId":"ID","toolName":"view","arguments":{"path":"/work/ID.go"}}}
{"type":"tool.execution_complete","id":"cID","data":{"toolCallId":"ID","success":true,"result":{"content":"ID TEXT"}}}
`},
		{"chat", ".config/Code/User/workspaceStorage/w/chatSessions/ID.jsonl", `{"kind":0,"v":{"requests":[]}}` + "\n", `{"kind":1,"k":["customTitle"],"v":"ID"}
{"kind":2,"k":["requests"],"v":[{"requestId":"ID","modelId":"copilot/gpt-5","message":{"text":"Read ID."},"promptTokens":900,"result":{"metadata":{"toolCallRounds":[{"toolCalls":[{"id":"c","name":"read_file","arguments":"{\"filePath\":\"/work/ID.go\"}"}]}],"toolCallResults":{"c":{"content":[{"value":{"node":{"children":[{"text":"ID TEXT"}]}}}]}}}}}]}
`},
	} {
		b.Run(kind.name, func(b *testing.B) {
			home, size := b.TempDir(), 0
			step := strings.ReplaceAll(kind.step, "TEXT", strings.Repeat(`\tif scale := zoom(level); scale > limit {\n`, 95))
			for session := 0; size < megabytes<<20; session++ {
				log := []byte(kind.head)
				for i := range 100 {
					log = append(log, strings.ReplaceAll(step, "ID", fmt.Sprint(session, "-", i))...)
				}
				path := filepath.Join(home, strings.ReplaceAll(kind.path, "ID", fmt.Sprint(session)))
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, log, 0o600)); err != nil {
					b.Fatal(err)
				}
				size += len(log)
			}
			b.SetBytes(int64(size))
			env := ingest.Env{Home: home, Getenv: func(string) string { return "" }}
			for b.Loop() {
				scanner := ingest.Scanner{Adapters: []ingest.Adapter{copilot.Adapter()}, Env: env, Sink: new(adaptertest.Memory), ExcerptBytes: 2048}
				if _, err := scanner.Scan(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
