package cursor_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"observer/ingest"
	"observer/ingest/adapters/cursor"
	"observer/ingest/adaptertest"
	"observer/ingest/event"
)

func TestSuite(t *testing.T) { adaptertest.Run(t, cursor.Adapter()) }

func FuzzLogs(f *testing.F) { adaptertest.Fuzz(f, cursor.Adapter()) }

// A home is a scratch home folder that is scanned into memory.
type home struct {
	t       testing.TB
	sink    adaptertest.Memory
	scanner ingest.Scanner
}

func newHome(t testing.TB) *home {
	h := &home{t: t}
	env := ingest.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }}
	h.scanner = ingest.Scanner{Adapters: []ingest.Adapter{cursor.Adapter()}, Env: env, Sink: &h.sink, ExcerptBytes: 2048}
	return h
}

func (h *home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *home) write(name, text string) string {
	path := h.scanner.Env.InHome(name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// scan returns the messages that one more scan records.
func (h *home) scan() (messages []event.Message) {
	h.sink.Batches = nil
	summary, err := h.scanner.Scan(h.t.Context())
	if err != nil || len(summary.Problems) > 0 {
		h.t.Fatal(err, summary.Problems)
	}
	for _, batch := range h.sink.Batches {
		messages = append(messages, batch.Messages...)
	}
	return messages
}

// openState makes a state database, and keeps it open as Cursor does. Conversation
// cN is N minutes younger than c0.
func (h *home) openState(conversations, bubbles int) (exec func(statement string), size int64) {
	path := h.write(".config/Cursor/User/globalStorage/state.vscdb", "")
	db, err := sql.Open(adaptertest.Driver, path+"?_journal=wal&_sync=off")
	h.check(err)
	h.t.Cleanup(func() { h.check(db.Close()) })
	exec = func(statement string) {
		_, err := db.Exec(statement)
		h.check(err)
	}
	exec(fmt.Sprintf(`
		create table cursorDiskKV (key text unique on conflict replace, value blob);
		with recursive c(c) as (select 0 union all select c + 1 from c where c + 1 < %d)
		insert into cursorDiskKV select 'composerData:c' || c, json_object('createdAt', 1789000000000 + c * 60000, 'name', 'Chat') from c;
		with recursive b(b) as (select 0 union all select b + 1 from b where b + 1 < %d)
		insert into cursorDiskKV select 'bubbleId:' || substr(key, 14) || ':b' || b, json_object(
			'type', iif(b %% 20, 2, 1), 'text', 'Step ' || b, 'toolFormerData', iif(b %% 2, json_object(
				'name', 'read_file', 'status', 'completed', 'rawArgs', '{"target_file":"/work/shop/cart.go"}',
				'result', '' || json_object('contents', key || b || replace(hex(zeroblob(200)), '00', 'total += line.Price * "count"' || char(10)))), null))
		from cursorDiskKV cross join b;
		pragma wal_checkpoint(truncate)`, conversations, bubbles))
	info, err := os.Stat(path)
	h.check(err)
	return exec, info.Size()
}

func TestOnlyChangedConversationsAreRead(t *testing.T) {
	h := newHome(t)
	exec, _ := h.openState(40, 2)
	if got := len(h.scan()); got != 80 {
		t.Fatalf("the first scan gave %d messages, want 80", got)
	}
	for _, step := range []struct{ change, want string }{
		{`insert into cursorDiskKV values ('checkpointId:c1:x', '{}')`, ""},
		{`insert into cursorDiskKV values ('bubbleId:c1:b2', '{"type":2,"text":"More"}')`, "c1"},
		{`insert into cursorDiskKV values ('bubbleId:c1:b2', '{"type":2,"text":"Less"}')`, "c1"},
		{`update cursorDiskKV set value = json_set(value, '$.name', 'Renamed') where key = 'composerData:c2'`, "c2"},
		{`update cursorDiskKV set value = json_set(value, '$.name', 'Talk') where key = 'composerData:c38'`, "c38"},
		{`update cursorDiskKV set value = json_set(value, '$.text', 'A longer step') where key = 'bubbleId:c39:b1'`, "c39"},
	} {
		exec(step.change)
		var sessions []string
		for _, message := range h.scan() {
			sessions = append(sessions, message.Session)
		}
		if got := strings.Join(slices.Compact(sessions), " "); got != step.want {
			t.Errorf("after %s, read %q, want %q", step.change, got, step.want)
		}
	}
}

const prompt = `{"role":"user","message":{"content":"Hello."}}` + "\n"

func TestTheSlugGivesTheFolder(t *testing.T) {
	h := newHome(t)
	h.write("my/shop/decoy.txt", "")
	onDisk := filepath.Dir(h.write("my-shop/web_v2.1/main.go", ""))
	slug := strings.Trim(regexp.MustCompile(`[^A-Za-z0-9]+`).ReplaceAllString(onDisk, "-"), "-")
	h.write(".cursor/projects/"+slug+"/agent-transcripts/here.jsonl", prompt)
	h.write(".cursor/projects/q-far-away/agent-transcripts/windows.jsonl", prompt+
		`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Read","input":{"path":"Q:\\far away\\src\\a.go"}}]}}`)
	h.write(".cursor/projects/no-such-place/agent-transcripts/unknown.jsonl", prompt)

	want := map[string]string{"here": onDisk, "windows": `Q:\far away`, "unknown": ""}
	for _, message := range h.scan() {
		if message.Folder == want[message.Session] {
			delete(want, message.Session)
		}
	}
	if len(want) > 0 {
		t.Errorf("did not find %v", want)
	}
}

func TestAnUndatedTranscriptKeepsItsDateAsItGrows(t *testing.T) {
	h := newHome(t)
	const name = ".cursor/projects/p/agent-transcripts/c/c.jsonl"
	h.check(os.Chtimes(h.write(name, prompt), time.Time{}, adaptertest.FileTime))
	h.scan()
	h.write(name, prompt+prompt)
	if got := h.scan(); len(got) != 1 || !got[0].At.Equal(adaptertest.FileTime) {
		t.Errorf("got %+v, want one message at %v", got, adaptertest.FileTime)
	}
}

// BenchmarkDatabase reads about 200 MB, or 10 MB with -short.
func BenchmarkDatabase(b *testing.B) {
	conversations := 500
	if testing.Short() {
		conversations = 25
	}
	h := newHome(b)
	exec, size := h.openState(conversations, 90)
	b.Run("whole", func(b *testing.B) {
		b.SetBytes(size)
		for h.scanner.Force = true; b.Loop(); {
			h.scan()
		}
	})
	b.Run("one conversation changed", func(b *testing.B) {
		h.scanner.Force = false
		h.scan()
		for b.Loop() {
			exec(`insert into cursorDiskKV values ('bubbleId:c3:new', '{"type":2,"text":"More"}')`)
			if got := len(h.scan()); got != 91 {
				b.Fatalf("read %d messages, want 91", got)
			}
		}
	})
}

func BenchmarkTranscript(b *testing.B) {
	h := newHome(b)
	step := `{"role":"assistant","message":{"content":[{"type":"text","text":"Saving the cart."},` +
		`{"type":"tool_use","name":"Write","input":{"path":"/work/shop/cart.go","contents":"` + strings.Repeat(`total += price\n`, 50) + `"}}]}}` + "\n"
	const files, steps = 100, 200
	for i := range files {
		h.write(fmt.Sprintf(".cursor/projects/work-shop/agent-transcripts/%d.jsonl", i), prompt+strings.Repeat(step, steps))
	}
	b.SetBytes(int64(files * steps * len(step)))
	for h.scanner.Force = true; b.Loop(); {
		h.scan()
	}
}
