package reports

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"observer/ingest/event"
	"observer/internal/pricing"
	"observer/queries"
)

func TestRouting(t *testing.T) {
	// On Opus 4.5 this costs $0.625 + $0.025, and on a Sonnet at $3 three fifths of that.
	light := func(session string, then func(*conversation)) *conversation {
		c := newConversation("claude-code", session)
		c.respond(0, 100_000, 1000)
		c.call(event.Read, "/shop/a.go", 100)
		then(c)
		return c
	}
	subagent := func(id, agentType string) *conversation {
		c := light("parent "+id, func(c *conversation) {
			c.Agents = append(c.Agents, event.Agent{Origin: c.at, AgentID: id, Type: agentType})
		})
		c.Turns[0].Agent, c.Actions[0].Agent = id, id
		return c
	}
	source := sourceOf(t,
		light("looks", func(*conversation) {}),
		light("tweaks", func(c *conversation) { c.call(event.Edit, "/shop/a.go", 20) }),
		light("later", func(c *conversation) { c.Turns[0].At = march(20, 0) }),
		subagent("a1", "Explore"),

		subagent("a2", "code-reviewer"),
		light("rewrites", func(c *conversation) {
			for _, file := range []string{"a", "b", "c"} {
				c.call(event.Write, file, 20)
			}
		}),
		light("thinks", func(c *conversation) { c.respond(0, 0, 5000) }),
		light("compacts", (*conversation).compact),
		light("delegates", func(c *conversation) { c.call(event.Spawn, "Explore", 20) }),
		light("struggles", func(c *conversation) {
			c.call(event.Command, "make", 20)
			c.Actions[0].Status, c.Actions[1].Status = event.Failed, event.Failed
		}),
		light("unpriced", func(c *conversation) { c.respond(0, 10, 10).Model = "home-made" }),
		light("cheapest", func(c *conversation) { c.Turns[0].Model = "claude-haiku-4-5" }),
		// Sonnet 5 reads its cache at the same $0.20 as Opus 5.5.
		light("as dear", func(c *conversation) {
			c.Turns[0].Model, c.Turns[0].Tokens = "claude-opus-5-5", event.Tokens{CacheRead: 100_000}
		}),
	)

	for _, model := range []string{"", "opus"} {
		selection := marchDays(1, 31)
		selection.Model = model
		r, err := source.Routing(t.Context(), selection, 10)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, c := range r.Rows {
			if c.SessionID != "unpriced" || model == "" { // its Opus turn alone has a price
				got = append(got, fmt.Sprintln(c.SessionID, c.agent(), c.Reason, c.CheaperModel, c.CostUSD, c.SavingUSD))
			}
		}
		// Sonnet 4.6 is first known from its change of price on 13 March.
		requireSame(t, "candidates of "+model, got, []string{
			"later main no_edits claude-sonnet-4-6 0.65 0.26\n",
			"looks main no_edits claude-sonnet-4 0.65 0.26\n",
			"parent a1 Explore no_edits claude-sonnet-4 0.65 0.26\n",
			"tweaks main small_change claude-sonnet-4 0.65 0.26\n",
		})
	}
}

// A gap in the rates would drop calls from the cheaper cost, and so make up a saving.
func TestStandInRatesCoverAllTime(t *testing.T) {
	book, err := pricing.New(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	model := rapid.SampledFrom(book.Models())
	rapid.Check(t, func(t *rapid.T) {
		used := model.Draw(t, "used")
		debuts := []debut{{Model: model.Draw(t, "seen").ID, FirstAt: march(rapid.IntRange(-300, 400).Draw(t, "day"), 0)}}
		var until time.Time
		rates := newStandIns(priceList{book}, debuts).rates(queries.Tariff{Model: used.ID})
		for range rates {
			var next []queries.Rate
			for _, rate := range rates {
				if rate.From.Equal(until) {
					next = append(next, rate)
				}
			}
			if len(next) != 1 {
				t.Fatalf("%d rates begin at %v", len(next), until)
			}
			if standIn, ok := book.Lookup(next[0].StandIn); ok && standIn.Provider != used.Provider {
				t.Fatalf("%s stands in for %s", standIn.ID, used.ID)
			}
			until = next[0].Until
		}
		if len(rates) == 0 || !until.IsZero() {
			t.Fatalf("the rates end at %v", until)
		}
	})
}
