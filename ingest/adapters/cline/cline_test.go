package cline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"observer/ingest"
	"observer/ingest/adapters/cline"
	"observer/ingest/adaptertest"
)

func TestCline(t *testing.T) { adaptertest.Run(t, cline.Adapter()) }
func TestRoo(t *testing.T)   { adaptertest.Run(t, cline.RooAdapter()) }
func TestKilo(t *testing.T)  { adaptertest.Run(t, cline.KiloAdapter()) }

func FuzzCline(f *testing.F) { adaptertest.Fuzz(f, cline.Adapter()) }
func FuzzRoo(f *testing.F)   { adaptertest.Fuzz(f, cline.RooAdapter()) }
func FuzzKilo(f *testing.F)  { adaptertest.Fuzz(f, cline.KiloAdapter()) }

func TestFoldersNamedByTheEnvironment(t *testing.T) {
	for variable, below := range map[string]string{"CLINE_DIR": "data/sessions", "CLINE_DATA_DIR": "sessions", "CLINE_SESSION_DATA_DIR": ""} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, below, "s", "s.messages.json"), sessionFile(0, 3))
		env := ingest.Env{Home: t.TempDir(), Getenv: func(name string) string { return map[string]string{variable: dir}[name] }}
		if turns := countTurns(t, env); turns != 3 {
			t.Errorf("with %s set, found %d turns, want 3", variable, turns)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	const folders, calls = 400, 100 // about 200 MB
	for _, layout := range []string{"sessions", "tasks"} {
		b.Run(layout, func(b *testing.B) {
			env, size := ingest.Env{Home: b.TempDir(), Getenv: func(string) string { return "" }}, 0
			for i := range folders {
				dir := env.InHome(fmt.Sprintf(".cline/data/%s/%d", layout, i))
				if layout == "sessions" {
					size += write(b, filepath.Join(dir, "s.messages.json"), sessionFile(i, calls))
				} else {
					size += write(b, filepath.Join(dir, "ui_messages.json"), list(i, calls, taskRows))
					size += write(b, filepath.Join(dir, "api_conversation_history.json"), list(i, calls, taskHistory))
				}
			}
			b.SetBytes(int64(size))
			for b.Loop() {
				if turns := countTurns(b, env); turns != folders*calls {
					b.Fatalf("found %d turns", turns)
				}
			}
		})
	}
}

// Templates of one call. Their arguments are a name, a time and an output.
const (
	sessionMessages = `{"id":"a%[1]s","role":"assistant","ts":%[2]d,"metrics":{"inputTokens":900,"outputTokens":50},"modelInfo":{"id":"claude-sonnet-4-5"},
		"content":[{"type":"text","text":"Next."},{"type":"tool_use","id":"%[1]s","name":"read_files","input":{"files":[{"path":"/w/%[1]s.go"}]}}]},
		{"id":"u%[1]s","role":"user","ts":%[2]d,"content":[{"type":"tool_result","tool_use_id":"%[1]s","content":[{"result":"%[1]s%[3]s","success":true}]}]}`
	taskRows = `{"ts":%[2]d,"say":"api_req_started","text":"{\"request\":\"%[1]s\",\"tokensIn\":900,\"tokensOut\":50}"},
		{"ts":%[2]d,"say":"text","text":"Next."}`
	taskHistory = `{"role":"assistant","ts":%[2]d,"content":[{"type":"text","text":"Next.\n<read_file><path>%[1]s.go</path></read_file>"}]},
		{"role":"user","ts":%[2]d,"content":[{"type":"text","text":"[read_file for '%[1]s.go'] Result:\n%[1]s%[3]s"},
		{"type":"text","text":"<environment_details>%[1]s</environment_details>"}]}`
)

func sessionFile(folder, calls int) string {
	return `{"messages":` + list(folder, calls, sessionMessages) + `}`
}

func list(folder, calls int, template string) string {
	output := strings.Repeat(`\n\tif depth := sound(at); depth < draught { return \"aground\" }`, 72)
	items := make([]string, calls)
	for i := range items {
		items[i] = fmt.Sprintf(template, fmt.Sprint(folder, "-", i), 1789376400000+int64(i)*1000, output)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func write(t testing.TB, path, content string) (size int) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return len(content)
}

func countTurns(t testing.TB, env ingest.Env) (turns int) {
	sink := new(adaptertest.Memory)
	scanner := ingest.Scanner{Adapters: []ingest.Adapter{cline.Adapter()}, Env: env, Sink: sink, ExcerptBytes: 2048}
	if _, err := scanner.Scan(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, batch := range sink.Batches {
		turns += len(batch.Turns)
	}
	return turns
}
