package reports

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"observer/ingest/event"
)

func TestScoreRules(t *testing.T) {
	tests := []struct {
		name string
		work func(c *conversation)
		want string // score, error rate, redundancy, onboarding, retries
	}{
		{"read-only", func(c *conversation) {
			c.pay(1)
			c.call(event.Read, "/a", 20)
			c.pay(2)
		}, "1.00 0.00 0.00 - 0"},
		{"onboarding has the cache in it, and ends at an edit that works", func(c *conversation) {
			c.respond(2_000_000, 0, 0)
			c.fail(event.Edit, "/a")
			c.pay(2)
			c.call(event.Edit, "/a", 20)
			c.pay(5)
		}, "0.38 0.50 0.00 1 2"},
		{"overlapping retries count once, until a command works", func(c *conversation) {
			c.pay(1)
			c.fail(event.Command, "make")
			c.pay(2)
			c.fail(event.Command, "make all")
			c.pay(4)
			c.call(event.Read, "/a", 20)
			c.pay(8)
			c.call(event.Command, "make test", 20)
			c.pay(13)
		}, "0.25 0.50 0.00 - 14"},
		{"a retry lasts five turns", func(c *conversation) {
			c.pay(1)
			c.fail(event.Command, "make")
			for range 7 {
				c.pay(1)
			}
		}, "0.00 1.00 0.00 - 5"},
		{"a prompt ends a retry, and other agents are not in it", func(c *conversation) {
			c.pay(1)
			c.fail(event.Command, "make")
			c.at.Agent = "helper"
			c.pay(2)
			c.at.Agent = ""
			c.say(event.Prompt, 20)
			c.pay(4)
		}, "0.00 1.00 0.00 - 0"},
		{"repeats", func(c *conversation) {
			c.pay(1)
			for range 2 {
				c.call(event.Read, "/a", 200)
				c.call(event.Command, "make", 20)
			}
			c.call(event.Write, "/b", 20)
		}, "0.50 0.00 0.50 0 0"},
		{"unpriced", func(c *conversation) {
			c.model = "homemade"
			c.pay(1)
			c.fail(event.Edit, "/a")
			c.pay(1)
			c.call(event.Edit, "/a", 20)
		}, "0.25 0.50 0.00 unknown unknown"},
		{"calls that no turn asked for", func(c *conversation) {
			c.fail(event.Edit, "/a")
			c.call(event.Edit, "/a", 20)
			c.pay(1)
		}, "0.50 0.50 0.00 unknown unknown"},
	}
	var conversations []*conversation
	want, got := make(map[string]string), make(map[string]string)
	for _, test := range tests {
		c := newConversation("claude-code", test.name)
		test.work(c)
		conversations, want[test.name] = append(conversations, c), test.want
	}
	scores, err := sourceOf(t, conversations...).Score(t.Context(), everything, ScoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range scores.Rows {
		cells := row.cells(row.IsReadOnly)
		got[row.ID] = fmt.Sprintf("%.2f %.2f %.2f %v %v", row.Quality, row.ErrorRate, *row.Redundancy, cells[4], cells[5])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if retries := *scores.Total.RetryCostUSD; retries != 2+14+5 {
		t.Errorf("all retries cost $%v", retries)
	}
}

func TestScoreRanksFewCallsLast(t *testing.T) {
	var conversations []*conversation
	for name, calls := range map[string]struct{ all, failed int }{"tiny": {1, 1}, "bad": {10, 5}, "long": {40, 4}} {
		c := newConversation("claude-code", name)
		for i := range calls.all {
			if c.call(event.Search, "x", 20); i < calls.failed {
				c.Actions[i].Status = event.Failed
			}
		}
		conversations = append(conversations, c)
	}
	scores, err := sourceOf(t, conversations...).Score(t.Context(), everything, ScoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range scores.Rows {
		got = append(got, row.ID)
	}
	if diff := cmp.Diff([]string{"bad", "long", "tiny"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestScoreTellsToolsWithOneSessionIDApart(t *testing.T) {
	roo, kilo := newConversation("roo-code", "task"), newConversation("kilo-code", "task")
	roo.fail(event.Command, "make")
	kilo.at.Position = 100
	kilo.call(event.Command, "make", 20)
	scores, err := sourceOf(t, roo, kilo).Score(t.Context(), everything, ScoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	got := make(map[string]float64)
	for _, row := range scores.Rows {
		got[row.Tool] = row.ErrorRate
	}
	if diff := cmp.Diff(map[string]float64{"roo-code": 1, "kilo-code": 0}, got); diff != "" || scores.Total.ToolCalls != 2 {
		t.Error(scores.Total.ToolCalls, diff)
	}
}
