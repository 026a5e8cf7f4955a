package warehouse

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"observer/ingest/event"
)

// A traffic is a made-up history: each record that logs and the proxy made of it,
// and the sums of input and output that each way of counting must come to.
type traffic struct {
	records           []func(*event.Batch)
	auto, logs, proxy map[string]int64 // by session and folder
}

const (
	logSource   = 1
	spoolSource = 2
)

func (tr *traffic) record(source event.SourceID, fill func(*event.Batch)) {
	tr.records = append(tr.records, func(b *event.Batch) {
		b.Cursor = &event.Cursor{Source: source}
		fill(b)
	})
}

// session adds a session of the given style, of which the proxy saw only a part.
func (tr *traffic) session(random *rand.Rand, n int, style string) {
	scope := event.Scope{Tool: style, Session: fmt.Sprint("s", n), Folder: "/work"}
	start, home := noon.Add(time.Duration(n)*time.Hour), scope.Session+" main"
	var billed, logged event.Tokens
	var last event.Origin
	for i := range 8 {
		origin := event.Origin{Scope: scope, At: start.Add(time.Duration(i) * time.Minute), Position: int64(i)}
		turn := event.Turn{Origin: origin, ID: fmt.Sprint(n, " ", i), Model: "m", Tokens: event.Tokens{Input: 100 * (1 + random.Int64N(2)), Output: 10}}
		isLogged, isProxied, place := i == 0 || random.IntN(3) > 0, random.IntN(3) > 0, home
		if !isLogged || style == "relay" {
			turn.Input += int64(1 + i) // or it could not be told from a logged call
		}
		call := event.Call{Turn: turn, Outcome: event.Completed}
		call.ID, call.ResponseID, call.Folder, call.At = "call "+turn.ID, "r"+turn.ID, "", origin.At.Add(-time.Second)
		switch style {
		case "billed":
			turn.ResponseID, turn.Output = call.ResponseID, 1+random.Int64N(10) // the log may lack the final count
			if isLogged && i > 0 && random.IntN(3) == 0 {
				turn.Agent, place = "a"+scope.Session, scope.Session+" agent"
			}
		case "relay":
			turn.ResponseID, call.ResponseID = "same", "same"
			turn.Input, call.Input = turn.Input+1000*int64(n), call.Input+1000*int64(n)
		case "nameless":
			call.Tool, call.Session = event.OtherTool, ""
			if !isLogged {
				place = "nowhere"
			}
		}
		billed.Input, billed.Output = billed.Input+call.Input, billed.Output+call.Output
		if isLogged {
			tr.record(logSource, func(b *event.Batch) { b.Turns = append(b.Turns, turn) })
			if random.IntN(4) == 0 { // a fork's copy
				replayed := turn
				replayed.Session, replayed.Replay = "fork", true
				tr.record(3, func(b *event.Batch) { b.Turns = append(b.Turns, replayed) })
			}
			tr.logs[place] += turn.Total()
			logged.Input, logged.Output, last = logged.Input+turn.Input, logged.Output+turn.Output, origin
		}
		switch {
		case isProxied:
			tr.record(spoolSource, func(b *event.Batch) { b.Calls = append(b.Calls, call) })
			tr.proxy[place] += call.Total()
			tr.auto[place] += call.Total()
		case isLogged && style == "billed":
			tr.auto[place] += turn.Total()
			tr.auto[home] += call.Total() - turn.Total()
		case isLogged || style == "billed":
			tr.auto[place] += call.Total()
		}
	}
	if style == "billed" {
		bill := event.Bill{Origin: last, Tokens: billed, ReadingID: scope.Session, Model: "m", TakenAt: start.Add(10 * time.Minute)}
		tr.record(logSource, func(b *event.Batch) { b.Bills = append(b.Bills, bill) })
		tr.logs[home] += billed.Total() - logged.Total()
	}
}

// Whatever the order and the commits, a call counts once, with the proxy's counts and
// in the log's session, and the logs and the proxy can each be counted alone.
func TestProxyAndLogsCountOnceInAnyOrder(t *testing.T) {
	for seed, commits := range []int{1, 2, 3, 7} {
		random := rand.New(rand.NewPCG(uint64(seed), 8))
		tr := traffic{auto: map[string]int64{}, logs: map[string]int64{}, proxy: map[string]int64{}}
		for n := range 60 {
			tr.session(random, n, []string{"billed", "no-ids", "relay", "nameless"}[n%4])
		}
		random.Shuffle(len(tr.records), func(i, j int) { tr.records[i], tr.records[j] = tr.records[j], tr.records[i] })
		s := newStore(t)
		load := func(pass int64, records []func(*event.Batch)) {
			var batches []*event.Batch
			for _, fill := range records {
				b := new(event.Batch)
				fill(b)
				b.Cursor.Pass, batches = pass, append(batches, b)
			}
			check(t, loadAll(s, batches...))
		}
		for records := range slices.Chunk(tr.records, len(tr.records)/commits+1) {
			load(0, records)
		}
		tr.compare(t, s, fmt.Sprint(commits, " commits"))
		load(1, tr.records[:len(tr.records)/2])
		tr.compare(t, s, fmt.Sprint(commits, " commits, and half read again"))
	}
}

func (tr *traffic) compare(t *testing.T, s *Store, when string) {
	t.Helper()
	for filter, sums := range map[string]map[string]int64{
		"counts": tr.auto, "coalesce(seen_by = 'logs', counts)": tr.logs, "seen_by = 'proxy' and purpose <> 'side'": tr.proxy,
	} {
		text, err := queryText(s, `select json_group_object(place, tokens) from (
			select
				if(folder_id is null, 'nowhere', session_id || if(agent_id is null, ' main', ' agent')) as place,
				sum(input_tokens + output_tokens)::bigint as tokens
			from turn_rows join scopes on id = scope_id where `+filter+` group by all)`)
		check(t, err)
		var got map[string]int64
		check(t, json.Unmarshal([]byte(text), &got))
		if diff := cmp.Diff(sums, got); diff != "" {
			t.Errorf("%s, where %s (-want +got):\n%s", when, filter, diff)
		}
	}
}

func TestTheLogStandsWhereTheProxyReadLess(t *testing.T) {
	logged := event.Turn{Origin: event.Origin{At: noon}, ID: "r", ResponseID: "r", Tokens: event.Tokens{Input: 7, Output: 90}}
	call := event.Call{Turn: logged}
	call.ID, call.Output, call.Estimated = "call", 1, "cut short"
	s := newStore(t)
	check(t, loadAll(s, &event.Batch{Cursor: &event.Cursor{Source: logSource}, Turns: []event.Turn{logged}, Calls: []event.Call{call}}))
	got, err := queryText(s, "select list(output_tokens) from turn_rows where counts")
	if want := "[90]"; err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}
