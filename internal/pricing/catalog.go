package pricing

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"time"
)

var (
	//go:embed models.csv
	modelsCSV string
	//go:embed rates.csv
	ratesCSV string
)

// refusalsFreeFrom is the day Anthropic stopped billing refusals with no output.
var refusalsFreeFrom = time.Date(2026, time.June, 2, 0, 0, 0, 0, time.UTC)

// catalog returns the list prices by folded id. The models are shared: clone
// one before changing it.
var catalog = sync.OnceValue(readCatalog)

func readCatalog() map[string]*Model {
	periods := map[string][]Period{}
	for r := range rows(ratesCSV) {
		id, p := r.text("model"), readPeriod(r)
		if earlier := periods[id]; len(earlier) > 0 {
			earlier[len(earlier)-1].Until = p.From
		}
		periods[id] = append(periods[id], p)
	}
	models := make(map[string]*Model, len(periods))
	for r := range rows(modelsCSV) {
		m := readModel(r, periods[r.text("model")])
		models[fold(m.ID)] = m
	}
	return models
}

func readPeriod(r row) Period {
	return Period{
		From: r.date("from"),
		Rates: Rates{
			Input:        r.number("input", unlisted),
			CacheRead:    r.number("cache_read", unlisted),
			CacheWrite5m: r.number("cache_write_5m", unlisted),
			CacheWrite1h: r.number("cache_write_1h", unlisted),
			Output:       r.number("output", unlisted),
		},
		LongAbove: int64(r.number("long_above", 0)),
		Long: Rates{
			Input:        r.number("long_input", unlisted),
			CacheRead:    r.number("long_cache_read", unlisted),
			CacheWrite5m: r.number("long_cache_write_5m", unlisted),
			CacheWrite1h: r.number("long_cache_write_1h", unlisted),
			Output:       r.number("long_output", unlisted),
		},
		PeakHours:     r.hours("peak_hours"),
		OffPeakFactor: r.number("off_peak", 1),
	}
}

func readModel(r row, periods []Period) *Model {
	ruleNames := strings.Fields(r.text("rules"))
	m := &Model{
		ID:          r.text("model"),
		Provider:    r.text("provider"),
		Periods:     periods,
		Multipliers: map[string]float64{},
		Status:      r.text("status"),
		Sources:     strings.Fields(r.text("sources")),
		AsOf:        r.date("as_of"),
		rules: rules{
			endpointPremium: slices.Contains(ruleNames, "endpoint-premium"),
			geoPremium:      slices.Contains(ruleNames, "geo-premium"),
			batchFullReads:  slices.Contains(ruleNames, "batch-full-reads"),
		},
	}
	for _, tier := range []string{"fast", "priority", "ultrafast", "flex", "batch"} {
		if multiplier := r.number(tier, 0); multiplier > 0 {
			m.Multipliers[tier] = multiplier
		}
	}
	for i := range m.Periods {
		m.Periods[i].SearchUSD = r.number("search_per_1k", 0) / 1000
	}
	if m.Provider == "anthropic" {
		m.Periods = waiveRefusals(m.Periods)
	}
	return m
}

// waiveRefusals marks the time from refusalsFreeFrom on, splitting the period
// that spans that day.
func waiveRefusals(periods []Period) []Period {
	split := make([]Period, 0, len(periods)+1)
	for _, p := range periods {
		if p.From.Before(refusalsFreeFrom) && p.Contains(refusalsFreeFrom) {
			before := p
			before.Until, p.From = refusalsFreeFrom, refusalsFreeFrom
			split = append(split, before)
		}
		p.RefusalsFree = !p.From.Before(refusalsFreeFrom)
		split = append(split, p)
	}
	return split
}
