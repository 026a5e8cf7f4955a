// Package queries holds the SQL that answers reports, and runs it.
//
// The SQL is layered: macros, then views over the warehouse's tables, then one
// file per report. A file refers to the others by name, and to the values of a
// request as $parameters, which are always bound. To add a report, put a file in
// reports and read it with [All] into a struct whose JSON names are its columns.
package queries

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"observer/warehouse"
)

// A DB answers queries from a store, at the given prices.
type DB struct {
	Store  Store
	Prices Prices
}

// A Store is an open warehouse.
type Store = *warehouse.Store

// Prices is what queries need to know of models.
type Prices interface {
	// Rates returns a tariff's rates through all time, or none if it has no price.
	Rates(Tariff) []Rate

	// Matching returns those of the logged model names that the user means by name.
	Matching(name string, logged []string) []string
}

// A Tariff is what the price of a call depends on, other than its size and time.
type Tariff struct {
	Model  string `json:"model"`
	Tier   string `json:"tier,omitempty"`
	Region string `json:"region,omitempty"`
}

// A Rate is a row of views/rates.sql.
type Rate struct {
	Tariff
	ValidFrom  time.Time `json:"valid_from"`
	ValidUntil time.Time `json:"valid_until"`

	Input        float64 `json:"input"`
	CacheRead    float64 `json:"cache_read"`
	CacheWrite5m float64 `json:"cache_write_5m"`
	CacheWrite1h float64 `json:"cache_write_1h"`
	Output       float64 `json:"output"`

	LongAboveTokens  int64   `json:"long_above_tokens,omitempty"`
	LongInput        float64 `json:"long_input"`
	LongCacheRead    float64 `json:"long_cache_read"`
	LongCacheWrite5m float64 `json:"long_cache_write_5m"`
	LongCacheWrite1h float64 `json:"long_cache_write_1h"`
	LongOutput       float64 `json:"long_output"`

	SearchUSD     float64 `json:"search_usd"`
	PeakHours     uint32  `json:"peak_hours"`
	OffPeakFactor float64 `json:"off_peak_factor"`
	RefusalsFree  bool    `json:"refusals_free"`
	Caveat        string  `json:"caveat,omitempty"`
}

// A Snapshot is the store at one moment, seen through a selection.
type Snapshot struct {
	// FirstAt and LastAt are the times of the oldest and newest turns in the
	// store, whatever is selected. They are zero if there are none.
	FirstAt, LastAt time.Time

	conn       *sql.Conn
	store      Store
	zone       *time.Location
	parameters Args
	macros     map[string]bool // those defined so far
}

// Args are the values of a report's own parameters.
type Args map[string]any

// Read calls use with a snapshot, which is valid until it returns. The store
// is locked against writers meanwhile, so use should only query.
func (db DB) Read(ctx context.Context, selection Selection, use func(*Snapshot) error) error {
	return db.Store.Read(ctx, func(conn *sql.Conn) error {
		s := &Snapshot{conn: conn, store: db.Store, zone: selection.Zone, macros: make(map[string]bool)}
		type usedTariff struct {
			Tariff
			FirstAt time.Time `json:"first_at"`
			LastAt  time.Time `json:"last_at"`
		}
		tariffs, err := All[usedTariff](ctx, s, "tariffs", nil)
		if err != nil {
			return err
		}
		var rates []Rate
		var models []string
		for i, used := range tariffs {
			rates, models = append(rates, db.Prices.Rates(used.Tariff)...), append(models, used.Model)
			if i == 0 || used.FirstAt.Before(s.FirstAt) {
				s.FirstAt = used.FirstAt
			}
			if used.LastAt.After(s.LastAt) {
				s.LastAt = used.LastAt
			}
		}
		encoded, err := json.Marshal(rates)
		if err != nil {
			return fmt.Errorf("prices: %w", err)
		}
		s.parameters = selection.parameters()
		s.parameters["rates"], s.parameters["models"] = string(encoded), nil
		if selection.Model != "" {
			// The empty name, which no model has, gives the list a type.
			s.parameters["models"] = append(db.Prices.Matching(selection.Model, models), "")
		}
		return use(s)
	})
}

// compile readies the connection for a report, and returns the SQL to run.
func (s *Snapshot) compile(ctx context.Context, report string, args Args) (string, error) {
	m := load("reports", report)
	var p plan
	p.include(m)
	return p.bound(p.withViews(m.text)), s.prepare(ctx, &p, args)
}

// prepare binds a plan's parameters and defines its macros.
func (s *Snapshot) prepare(ctx context.Context, p *plan, args Args) error {
	if len(p.parameters) == 0 {
		return nil
	}
	known := maps.Clone(s.parameters)
	maps.Copy(known, args)
	var fields []string
	var values []any
	for _, name := range p.parameters {
		value, ok := known[name]
		if !ok {
			return fmt.Errorf("no value for $%s", name)
		}
		fields, values = append(fields, "'"+name+"': ?"), append(values, value)
	}
	if _, err := s.conn.ExecContext(ctx, "set variable request = {"+strings.Join(fields, ", ")+"}", values...); err != nil {
		return err
	}
	for _, macro := range p.macros {
		if !s.macros[macro.name] {
			if _, err := s.conn.ExecContext(ctx, p.bound(macro.text)); err != nil {
				return fmt.Errorf("macro %s: %w", macro.name, err)
			}
			s.macros[macro.name] = true
		}
	}
	return nil
}
