package reports

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"observer/ingest/event"
	"observer/queries"
)

// march returns an hour of a day of March 2026. Days before the first are in February.
func march(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }

func marchDays(since, until int) queries.Selection {
	return queries.Selection{Since: march(since, 0), Until: march(until, 0), Zone: time.UTC}
}

// spend adds a turn that costs usd on Opus 4.5, a second after the given time.
func (c *conversation) spend(at time.Time, usd int64) {
	c.at.At = at
	c.respond(0, 0, usd*40_000)
}

func requireSame[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), cmpopts.IgnoreUnexported(EarlierPeriod{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func analyse(t *testing.T, source Source, selection queries.Selection, opts AnalysisOptions) *Analysis {
	t.Helper()
	a, err := source.Analysis(t.Context(), selection, opts)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAnalysisComparesEqualSpans(t *testing.T) {
	c := newConversation("claude-code", "s")
	c.spend(march(7, 9), 1)
	c.spend(march(8, 9), 3)
	c.spend(march(8, 15), 50) // later in its day than it is now
	c.spend(march(10, 9), 5)
	source, opts := sourceOf(t, c), AnalysisOptions{Now: march(10, 12)}

	a := analyse(t, source, marchDays(9, 20), opts)
	requireSame(t, "change", a.Change, new(0.25))
	requireSame(t, "days", a.Days, []DaySpend{{"2026-03-09", 0, new(0.0)}, {"2026-03-10", 1, new(5.0)}})
	requireSame(t, "month", a.Month, MonthSpend{Month: "2026-03", CostUSD: new(59.0)})

	opts.Now = march(11, 0)
	requireSame(t, "once the day is over", analyse(t, source, marchDays(9, 10), opts).Previous.CostUSD, new(54.0))

	a = analyse(t, source, marchDays(8, 10), opts)
	requireSame(t, "before the history", []any{a.Earlier.PredatesHistory, a.Change == nil}, []any{true, true})
}

func TestAnalysisFigures(t *testing.T) {
	c := newConversation("claude-code", "s")
	c.model = "claude-sonnet-4-5"
	c.respond(0, 100_000, 0) // $0.375
	c.call(event.Read, "/shop/a.go", 1000)
	c.call(event.Read, "/shop/a.go", 1000)
	c.respond(100_000, 200_000, 0) // long: $0.06 + $1.50, twice the standard price
	unpriced := newConversation("pi", "u")
	unpriced.model = "home-made"
	unpriced.respond(100_000, 0, 0)
	source := sourceOf(t, c, unpriced)

	a := analyse(t, source, marchDays(1, 2), AnalysisOptions{Now: march(3, 0), Sessions: 5, PlanUSD: map[string]float64{"claude-code": daysPerMonth, "pi": 20}})
	requireSame(t, "rate", a.Total.EffectiveUSDPerMillion, new(1.935/0.4))
	requireSame(t, "efficacy", a.Total.CacheEfficacy, new(0.4))
	requireSame(t, "surcharge", a.Total.SurchargeUSD, new(0.78))
	requireSame(t, "unpriced", a.UnpricedModels, []string{"home-made"})
	requireSame(t, "badges", a.Sessions[0].Badges, []string{"large_prompt", "lc_tier", "cache_misses"})
	requireSame(t, "subscriptions", a.Subscriptions, []Subscription{
		{Tool: "claude-code", MonthlyUSD: daysPerMonth, Days: 1, FeeUSD: 1, ValueUSD: new(1.935), ValueToFee: new(1.935)},
		{Tool: "pi", MonthlyUSD: 20, Days: 1, FeeUSD: 20 / daysPerMonth, IsFloor: true},
	})

	found, err := source.Discover(t.Context(), marchDays(1, 2), 1)
	if err != nil {
		t.Fatal(err)
	}
	requireSame(t, "waste", a.Waste, Waste{1, found.Summary.StaleTokens, found.Summary.StaleCostUSD})
}

func TestProjectionFollowsRecentWeeks(t *testing.T) {
	c := newConversation("claude-code", "s")
	c.spend(march(-13, 9), 7)
	c.spend(march(-1, 9), 21)
	c.spend(march(1, 9), 40) // at this pace, the month would cost $2,480

	// 30.5 days are left, at $1 and $3 a day in the two weeks of history.
	a := analyse(t, sourceOf(t, c), marchDays(1, 1), AnalysisOptions{Now: march(1, 12), BudgetUSD: 80})
	requireSame(t, "month", a.Month, MonthSpend{
		Month: "2026-03", CostUSD: new(40.0), BudgetUSD: new(80.0), BudgetUsed: new(0.5),
		ProjectedUSD: new(101.0), ProjectedLowUSD: new(70.5), ProjectedHighUSD: new(131.5),
	})
	requireSame(t, "states", []BudgetState{a.Month.state(0), a.Month.state(0.5)}, []BudgetState{BudgetAtRisk, BudgetWarning})
}

func TestBadgesSingleOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sessions := make([]TopSession, rapid.IntRange(2, badgePeers).Draw(t, "sessions"))
		for i := range sessions {
			sessions[i] = TopSession{CostUSD: 1, Turns: rapid.Int64Range(0, 1000).Draw(t, "turns")}
		}
		awardBadges(sessions)
		earners := slices.DeleteFunc(slices.Clone(sessions), func(s TopSession) bool { return len(s.Badges) == 0 })
		if 2*len(earners) > len(sessions) {
			t.Fatalf("%d of %d sessions have a badge", len(earners), len(sessions))
		}
	})
}

func TestAnEstimateWithNoCacheCountsIsNoMiss(t *testing.T) {
	guessed, measured := newConversation("cursor", "guessed"), newConversation("claude-code", "measured")
	guessed.respond(0, 0, 100).Estimated = "a guess"
	guessed.Turns[0].Input = 50_000
	measured.respond(9000, 1000, 100)
	source, day, opts := sourceOf(t, guessed, measured), marchDays(2, 2), AnalysisOptions{Now: march(5, 0), Sessions: 1}

	for tool, want := range map[string]*float64{"": new(0.9), "cursor": nil} {
		day.Tool = tool
		analysis, err := source.Analysis(t.Context(), day, opts)
		if err != nil {
			t.Fatal(err)
		}
		requireSame(t, "efficacy of "+tool, analysis.Total.CacheEfficacy, want)
		if top := analysis.Sessions[0]; top.SessionID != "guessed" || slices.Contains(top.Badges, "cache_misses") {
			t.Errorf("the dearest session is %+v", top)
		}
	}
}
