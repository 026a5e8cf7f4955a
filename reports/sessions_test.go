package reports

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"observer/ingest/event"
	"observer/queries"
)

var everything = queries.Selection{Zone: time.UTC}

// pay adds a turn that costs the given dollars: output is $25 a million.
func (c *conversation) pay(usd int64) { c.respond(0, 0, usd*40_000) }

func (c *conversation) fail(kind event.ActionKind, target string) {
	c.call(kind, target, 50)
	c.Actions[len(c.Actions)-1].Status = event.Failed
}

func TestSessionsAddUpToCost(t *testing.T) {
	early := newConversation("claude-code", "aaaaaaaa-1")
	early.pay(1)
	early.wait(24 * time.Hour)
	early.pay(2)
	early.at.Agent, early.model = "helper", "homemade"
	early.pay(8)
	old := newConversation("codex", "aaaaaaaa-2b") // not selected, yet it shares a prefix
	old.pay(16)
	uncounted := newConversation("cursor", "b")
	uncounted.wait(25 * time.Hour)
	uncounted.say(event.Prompt, 20)
	export := newConversation("cursor", "")
	export.wait(24 * time.Hour)
	export.pay(4)

	source := sourceOf(t, early, old, uncounted, export)
	list, err := source.Sessions(t.Context(), queries.Selection{Zone: time.UTC, Since: firstDay.AddDate(0, 0, 1)}, SessionsOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range list.Rows {
		got = append(got, fmt.Sprintln(row.ShortID, row.Models, row.Turns, row.Subagents, row.DurationMS, row.CostText()))
	}
	want := []string{"b [] 0 0 0 not recorded\n", "aaaaaaaa-1 [claude-opus-4-5 homemade] 2 1 1000 ≥$2.00\n"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if list.Total.PricedUSD() != 6 || list.Sessionless.PricedUSD() != 4 || !slices.Equal(list.UnpricedModels, []string{"homemade"}) {
		t.Errorf("total %+v, sessionless %+v", list.Total, list.Sessionless)
	}
}

func TestShortIDsNameOneSession(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfDistinct(rapid.StringMatching("aaaaaa[aé]{0,6}"), rapid.ID).Draw(t, "ids")
		slices.Sort(ids)
		padded := slices.Concat([]string{""}, ids, []string{""})
		for i, id := range ids {
			short := shortID(id, padded[i], padded[i+2])
			for _, other := range ids {
				if short != id && strings.HasPrefix(other, short) != (other == id) {
					t.Fatalf("%q, for %q, is wrong about %q", short, id, other)
				}
			}
		}
	})
}

func TestSessionTree(t *testing.T) {
	c := newConversation("claude-code", "s")
	c.pay(1)
	for i, agent := range [][2]string{{"a", ""}, {"b", ""}, {"a1", "a"}, {"orphan", "gone"}, {"x", "y"}, {"y", "x"}} {
		c.at.Agent = agent[0]
		origin, _ := c.next()
		c.Agents = append(c.Agents, event.Agent{Origin: origin, AgentID: agent[0], ParentID: agent[1]})
		c.pay(2 << i)
	}
	session, err := sourceOf(t, c).Session(t.Context(), time.UTC, "s", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i, branch := range treeBranches(session.Agents) {
		got = append(got, branch+session.Agents[i].AgentID+" "+session.Agents[i].CostText())
	}
	want := []string{" $1.00", "├ a $2.00", "│ └ a1 $8.00", "├ b $4.00", "├ orphan $16.00", "└ x $32.00", "  └ y $64.00"}
	if diff := cmp.Diff(want, got); diff != "" || session.Total.PricedUSD() != 127 {
		t.Error(diff, session.Total.CostText())
	}
}

func TestSessionStepsKeepEveryEvent(t *testing.T) {
	c := newConversation("codex", "s")
	c.say(event.Prompt, 20)
	c.call(event.Command, "ls", 20) // no turn is logged for it
	c.say(event.Context, 30)
	c.pay(1)
	c.call(event.Read, "/a", 20)
	c.fail(event.Edit, "/a")
	c.compact()
	c.say(event.Reply, 40)
	c.pay(2)
	session, err := sourceOf(t, c).Session(t.Context(), time.UTC, "s", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range session.Rows {
		got = append(got, fmt.Sprint(step.Kind, len(step.ToolCalls)))
	}
	if diff := cmp.Diff([]string{"prompt0", "tool_calls1", "turn2", "compaction0", "turn0"}, got); diff != "" {
		t.Error(diff)
	}
}
