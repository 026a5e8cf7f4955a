package pricing

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// StatusConfig is the Status of a model that only an override defines.
const StatusConfig = "config"

// regionalPremium is Anthropic's surcharge for keeping a call in one region.
const regionalPremium = 1.1

// A Model is the price list that a name leads to, and where it came from.
type Model struct {
	ID       string
	Provider string // empty if only an override defines the model

	// Periods tile all time, oldest first. They are the standard rates, unless
	// the name itself selects a Tier or is Regional.
	Periods  []Period
	Tier     string // "fast", "batch" or "free" if the name says so
	Regional bool   // Periods include the regional premium

	// Multipliers scale the standard rates, by service tier.
	Multipliers map[string]float64

	Status  string // vendor, cross-checked, single-source, reseller, conflict or StatusConfig
	Sources []string
	AsOf    time.Time // date of the newest source

	Overrides []string // names of the overrides applied, the most specific last
	Alias     string   // name of the alias followed, if any

	rules rules
}

// rules are the billing quirks that only some models have.
type rules struct {
	endpointPremium bool // regional cloud endpoints cost more
	geoPremium      bool // US-only inference costs more
	batchFullReads  bool // the batch discount leaves out cache reads
}

// At returns the period in force at t.
func (m Model) At(t time.Time) Period {
	return m.Periods[slices.IndexFunc(m.Periods, func(p Period) bool { return p.Contains(t) })]
}

func (m *Model) clone() *Model {
	c := *m
	c.Periods = slices.Clone(m.Periods)
	c.Multipliers = maps.Clone(m.Multipliers)
	c.Sources = slices.Clone(m.Sources)
	return &c
}

// selectTier moves m from the standard tier to another. A name and a log field
// may both state the tier, so only the first selection counts.
func (m *Model) selectTier(tier string) {
	if m.Tier != "" || slices.Contains([]string{"", "standard", "default", "auto"}, tier) {
		return
	}
	m.Tier = tier
	multiplier, ok := m.Multipliers[tier]
	if !ok {
		m.setCaveat(fmt.Sprintf("no %s price is known; standard rates used", tier))
		return
	}
	factors := flat(multiplier)
	if tier == "batch" && m.rules.batchFullReads {
		factors.CacheRead = 1
	}
	m.scale(factors)
}

// makeFree moves m to a gateway's free tier, whichever tier it was in.
func (m *Model) makeFree() {
	m.Tier = "free"
	m.scale(flat(0))
	m.setCaveat("")
}

// addRegionalPremium charges the premium at most once.
func (m *Model) addRegionalPremium() {
	if !m.Regional {
		m.Regional = true
		m.scale(flat(regionalPremium))
	}
}

func (m *Model) scale(factors Rates) {
	for i := range m.Periods {
		p := &m.Periods[i]
		p.Rates, p.Long = p.Rates.times(factors), p.Long.times(factors)
	}
}

func (m *Model) setCaveat(caveat string) {
	for i := range m.Periods {
		m.Periods[i].Caveat = caveat
	}
}

// finish readies m to leave the package.
func (m *Model) finish() Model {
	for i, p := range m.Periods {
		m.Periods[i] = p.filled()
	}
	return *m
}
