package reports

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"observer/ingest/event"
	"observer/internal/pricing"
	"observer/queries"
	"observer/warehouse"
)

// A conversation builds the events of one log.
type conversation struct {
	event.Batch
	at    event.Origin
	model string
	turn  string
}

var firstDay = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

// Opus 4.5 costs $0.50 a million to read from the cache, $6.25 to write, and $25 of output.
func newConversation(tool, session string) *conversation {
	scope := event.Scope{Tool: tool, Session: session, Folder: "/shop"}
	return &conversation{at: event.Origin{Scope: scope, At: firstDay.Add(10 * time.Hour)}, model: "claude-opus-4-5"}
}

func (c *conversation) wait(d time.Duration) { c.at.At = c.at.At.Add(d) }

func (c *conversation) next() (event.Origin, string) {
	c.at.Position++
	c.wait(time.Second)
	return c.at, fmt.Sprint(c.at.Session, " ", c.at.Position)
}

// sized returns content whose estimate is the given tokens. Equal sizes are equal texts.
func sized(tokens int64) event.Content {
	return event.Content{Hash: uint64(tokens), Bytes: (tokens - 10) * 4}
}

func (c *conversation) say(role event.Role, tokens int64) {
	origin, id := c.next()
	c.Messages = append(c.Messages, event.Message{Origin: origin, ID: id, Role: role, Text: sized(tokens)})
}

func (c *conversation) respond(cached, written, output int64) *event.Turn {
	origin, id := c.next()
	tokens := event.Tokens{CacheRead: cached, CacheWrite5m: written, Output: output}
	c.Turns, c.turn = append(c.Turns, event.Turn{Origin: origin, ID: id, Model: c.model, Tokens: tokens}), id
	return &c.Turns[len(c.Turns)-1]
}

func (c *conversation) call(kind event.ActionKind, target string, tokens int64) {
	origin, id := c.next()
	c.Actions = append(c.Actions, event.Action{
		Origin: origin, ID: id, TurnID: c.turn, Name: string(kind),
		Operation: event.Operation{Kind: kind, Target: target}, Result: event.Result{Status: event.Succeeded}, Output: sized(tokens),
	})
}

func (c *conversation) compact() {
	origin, id := c.next()
	c.Markers = append(c.Markers, event.Marker{Origin: origin, ID: id, Kind: event.Compaction})
}

// sourceOf loads conversations into a new store.
func sourceOf(t *testing.T, conversations ...*conversation) Source {
	t.Helper()
	store := warehouse.Open(filepath.Join(t.TempDir(), "store.duckdb"), warehouse.Options{})
	t.Cleanup(func() { store.Close() })
	batches := make(chan *event.Batch, len(conversations))
	for i, c := range conversations {
		c.Cursor = &event.Cursor{Source: event.SourceID(i + 1), Path: c.at.Session, Tool: c.at.Tool}
		c.Folders = []event.Folder{{Path: "/shop", Project: "/shop"}, {Path: "/api", Project: "/api"}}
		batches <- &c.Batch
	}
	close(batches)
	if err := store.Load(t.Context(), batches); err != nil {
		t.Fatal(err)
	}
	book, err := pricing.New(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return NewSource(store, book)
}

// twoDays has a fixed prompt of 10,000 tokens.
func twoDays() *conversation {
	c := newConversation("claude-code", "s1")
	c.say(event.Prompt, 1000)
	c.respond(0, 11_000, 200)
	c.call(event.Read, "/shop/a.go", 2000)
	c.respond(11_000, 2200, 100)
	c.call(event.Command, "cd /shop && CI=1 go test ./...", 500)
	c.respond(13_200, 600, 100)
	c.call(event.MCP, "tracker/get", 100)
	c.wait(24 * time.Hour)
	c.respond(0, 14_500, 100) // it grew by 700: the reply, twice the result's estimate, and 400 more
	c.compact()
	c.respond(10_000, 3000, 100)
	c.model = "claude-sonnet-4-5" // $0.30 to read and $3.75 to write
	c.respond(0, 13_100, 0)
	return c
}

func TestWhy(t *testing.T) {
	// Sonnet 4.5 writes a long prompt at $7.50, and a search costs a cent.
	long := newConversation("claude-code", "s2")
	long.model = "claude-sonnet-4-5"
	long.respond(0, 300_000, 0).WebSearches = 2
	long.respond(0, 1000, 0).Purpose = event.ForHelper
	long.respond(0, 2000, 0).Purpose = event.ForCompaction
	long.respond(0, 4000, 100).IsSum = true
	source := sourceOf(t, twoDays(), long)

	const total = 276_850
	for name, test := range map[string]struct {
		since   time.Time
		options WhyOptions
		want    map[string]float64 // in millionths of a dollar
	}{
		"causes": {options: WhyOptions{Session: "s1"}, want: map[string]float64{
			"output":          600 * 25,
			"fixed_prompt":    10_000 * (6.25 + 4*0.5 + 0.3),
			"user_prompts":    1000 * (6.25 + 3*0.5),
			"file_reads":      2000 * (6.25 + 2*0.5),
			"commands":        500 * (6.25 + 0.5),
			"mcp":             200 * 6.25,
			"unattributed":    400 * 6.25,
			"earlier_replies": 200*(6.25+2*0.5) + 100*(6.25+0.5) + 100*6.25 + 100*3.75,
			"compaction":      3000 * (0.5 + 0.3),
			"cache_rebuilds":  79_350 + 17_250 + 44_850,
		}},
		"rebuilds": {options: WhyOptions{Session: "s1", Cause: "cache_rebuilds", Limit: 2}, want: map[string]float64{
			"idle expiry":    13_800 * (6.25 - 0.5),
			"model switch":   13_000 * (3.75 - 0.3),
			"(the rest)":     3000 * (6.25 - 0.5),
			"(other causes)": total - 141_450,
		}},
		"commands": {options: WhyOptions{Session: "s1", By: "command"}, want: map[string]float64{"go test": 3375, "(other causes)": total - 3375}},
		"servers":  {options: WhyOptions{Session: "s1", By: "server"}, want: map[string]float64{"tracker": 1250, "(other causes)": total - 1250}},
		"tools": {options: WhyOptions{Session: "s1", By: "tool"}, want: map[string]float64{
			"read": 14_500, "command": 3375, "mcp": 1250, "(other causes)": total - 19_125,
		}},
		"a file read before the period": {since: firstDay.AddDate(0, 0, 1), options: WhyOptions{By: "file"}, want: map[string]float64{
			"/shop/a.go": 2000 * 0.5, "(other causes)": 17_500*6.25 + 10_000*0.5 + 200*25 + 13_100*3.75 - 1000,
		}},
		"outside the context": {options: WhyOptions{Session: "s2"}, want: map[string]float64{
			"fixed_prompt": 300_000 * 3.75, "long_context": 300_000 * 3.75, "search_fees": 20_000,
			"side_calls": 1000 * 3.75, "compaction": 2000 * 3.75, "unattributed": 4000 * 3.75, "output": 100 * 15,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			why, err := source.Why(t.Context(), queries.Selection{Since: test.since, Zone: time.UTC}, test.options)
			if err != nil {
				t.Fatal(err)
			}
			got := make(map[string]float64)
			for _, row := range why.Rows {
				got[row.Key] = row.CostUSD * 1e6
			}
			if diff := cmp.Diff(test.want, got, cmpopts.EquateApprox(0, 0.01)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWhyTurns(t *testing.T) {
	turns, err := sourceOf(t, twoDays()).WhyTurns(t.Context(), queries.Selection{Zone: time.UTC}, WhyOptions{By: "file"}, "/shop/a.go")
	if err != nil {
		t.Fatal(err)
	}
	want := ChargedTurns{{
		OccurredAt: firstDay.Add(10*time.Hour + 2*time.Second), Tool: "claude-code", Session: "s1", Project: "/shop", Model: "claude-opus-4-5",
		Charge: Charge{CostUSD: 0.0145, ResentUSD: 0.002, Calls: 1, Tokens: 2000},
	}}
	if diff := cmp.Diff(want, turns, cmpopts.IgnoreFields(ChargedTurn{}, "TurnKey")); diff != "" {
		t.Error(diff)
	}
}

func TestWhyTurnsAddUpToTheirCause(t *testing.T) {
	c := twoDays()
	c.respond(0, 2000, 0).Purpose = event.ForCompaction
	c.respond(0, 4000, 100).IsSum = true
	source := sourceOf(t, c)
	why, err := source.Why(t.Context(), everything, WhyOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range why.Rows {
		turns, err := source.WhyTurns(t.Context(), everything, WhyOptions{Cause: row.Key}, "")
		var sum Charge
		for _, turn := range turns {
			sum.add(turn.Charge)
		}
		if err != nil || math.Abs(sum.CostUSD-row.CostUSD) > 1e-9 {
			t.Errorf("%s costs %v, and its turns %v (%v)", row.Key, row.CostUSD, sum.CostUSD, err)
		}
	}
}

func drawConversation(t *rapid.T, session string) *conversation {
	c := newConversation(rapid.SampledFrom([]string{"claude-code", "codex"}).Draw(t, "tool"), session)
	size := rapid.Int64Range(10, 9000)
	var prompt int64
	for range rapid.IntRange(10, 60).Draw(t, "events") {
		switch rapid.IntRange(0, 11).Draw(t, "event") {
		case 0:
			c.compact()
		case 1:
			c.say(rapid.SampledFrom([]event.Role{event.Prompt, event.Context, event.Reply}).Draw(t, "role"), size.Draw(t, "size"))
		case 2:
			c.wait(time.Duration(rapid.IntRange(-5, 2000).Draw(t, "minutes")) * time.Minute)
			c.at.Agent = rapid.SampledFrom([]string{"", "a1"}).Draw(t, "agent")
			c.at.Folder = rapid.SampledFrom([]string{"/shop", "/api"}).Draw(t, "folder")
		case 3:
			c.model = rapid.SampledFrom([]string{"claude-sonnet-4-5", "gpt-5", "no-such-model"}).Draw(t, "model")
		case 4, 5:
			kind := rapid.SampledFrom([]event.ActionKind{event.Read, event.Edit, event.Command, event.MCP, event.Other}).Draw(t, "kind")
			c.call(kind, rapid.SampledFrom([]string{"", "a", "b", "c"}).Draw(t, "target"), size.Draw(t, "size"))
		default:
			prompt = max(0, prompt+rapid.SampledFrom([]int64{3000, 500, 0, -700, 190_000, -150_000}).Draw(t, "growth"))
			cached := rapid.Int64Range(0, prompt).Draw(t, "cached")
			turn := c.respond(cached, rapid.Int64Range(0, prompt-cached).Draw(t, "written"), size.Draw(t, "output"))
			turn.Input = prompt - turn.Prompt()
			switch rapid.IntRange(0, 20).Draw(t, "oddity") {
			case 10:
				turn.Purpose = event.ForCompaction
			case 11:
				turn.Purpose, turn.WebSearches = event.ForAdvice, 2
			case 12:
				turn.IsSum = true
			case 13:
				turn.Estimated, turn.LoggedUSD = "partial", 0.25
			case 14:
				turn.Session = ""
			case 15:
				turn.NotRecorded = true
			}
		}
	}
	return c
}

func TestWhyAddsUpToCost(t *testing.T) {
	const stores, sessions = 3, 30 // a store is slow to make, so each holds many cases
	for seed := range stores {
		var conversations []*conversation
		for i := range sessions {
			draw := rapid.Custom(func(t *rapid.T) *conversation { return drawConversation(t, fmt.Sprint("s", i)) })
			conversations = append(conversations, draw.Example(seed*sessions+i))
		}
		source, second := sourceOf(t, conversations...), firstDay.AddDate(0, 0, 1)
		for i, selection := range []queries.Selection{{}, {Since: second}, {Until: firstDay}, {Model: "sonnet"}, {Project: "/api", Tool: "codex"}} {
			selection.Zone = time.UTC
			cost, err := source.Cost(t.Context(), selection, []string{"day"})
			if err != nil {
				t.Fatal(err)
			}
			for _, by := range []string{"cause", WhyGroupings[1+(seed+i)%4]} {
				why, err := source.Why(t.Context(), selection, WhyOptions{By: by, Limit: 2})
				if err != nil {
					t.Fatal(err)
				}
				var sum float64
				for _, row := range why.Rows {
					if sum += row.CostUSD; row.CostUSD < 0 {
						t.Errorf("seed %d, %+v: %s is negative", seed, selection, row.Key)
					}
				}
				if !(math.Abs(sum-cost.Total.PricedUSD()) < 1e-6) || !cmp.Equal(why.UnpricedModels, cost.UnpricedModels) {
					t.Errorf("seed %d, %+v by %s: got %v without %v, want %v without %v",
						seed, selection, by, sum, why.UnpricedModels, cost.Total.PricedUSD(), cost.UnpricedModels)
				}
			}
		}
	}
}

func TestRebuildAdviceFitsTheDearestReason(t *testing.T) {
	for reason, want := range map[string]string{"idle expiry": "long break", "model switch": "one model", "other misses": "provider caches"} {
		row := WhyRow{WhyItem: WhyItem{Key: "cache_rebuilds"}, Label: "Cache rebuilds", Items: []WhyItem{{Key: reason}, {Key: "compaction"}}}
		if got := row.advice(); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want it to mention %q", reason, got, want)
		}
	}
}
