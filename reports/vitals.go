package reports

import (
	"context"
	"time"

	"observer/queries"
)

// How far back the recent figures of [Vitals] go.
const (
	RecentUsageWindow   = 5 * time.Minute
	RecentFailureWindow = 24 * time.Hour
)

// Vitals are the figures that a monitoring system samples.
type Vitals struct {
	Inventory
	Status      *Status
	Cost        *Cost // of all history, by tool and model
	RecentUsage Usage
	Compression *Compression
}

// An Inventory has the counts that [Status] lacks.
type Inventory struct {
	SchemaVersion  int64     `json:"schema_version"`
	Projects       int64     `json:"projects"`
	FilesTouched   int64     `json:"files_touched"`
	Excerpts       int64     `json:"excerpts"`
	RecentFailures int64     `json:"recent_failures"`
	LastToolCallAt time.Time `json:"last_tool_call_at"`
}

// Vitals measures the whole store at the time now.
func (s Source) Vitals(ctx context.Context, now time.Time) (*Vitals, error) {
	everything := queries.Selection{Zone: time.UTC}
	status, err := s.Status(ctx, everything)
	if err != nil {
		return nil, err
	}
	v := &Vitals{Status: status}
	err = s.db.Read(ctx, everything, func(snapshot *queries.Snapshot) error {
		inventory, err := queries.All[Inventory](ctx, snapshot, "inventory", queries.Args{"failures_from": now.UTC().Add(-RecentFailureWindow)})
		if err != nil {
			return err
		}
		v.Inventory = inventory[0]
		recent, err := queries.All[costPart](ctx, snapshot, "cost", queries.Args{"without_places": true, "from": now.UTC().Add(-RecentUsageWindow)})
		if err != nil {
			return err
		}
		v.RecentUsage = sumParts(recent)
		if v.Compression, err = compression(ctx, snapshot, everything, Switches{}); err != nil {
			return err
		}
		v.Cost, err = ReadCost(ctx, snapshot, everything, "tool", "model")
		return err
	})
	if err != nil {
		return nil, err
	}
	return v, nil
}
