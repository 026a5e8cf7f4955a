// Package reports answers questions about the stored history with typed results.
//
// Every surface calls the same function for the same question. A result is its
// own JSON, and describes itself as tables for the formats in package render.
package reports

import (
	"observer/internal/pricing"
	"observer/queries"
	"observer/reports/table"
)

// A Report is a result that can be shown in any format.
type Report interface {
	// Tables lays the result out for people.
	Tables() []table.Table

	// Notes are sentences that qualify the figures, and so belong with them.
	Notes() []string

	// Records returns the main rows for programs, with every field that JSON has.
	Records() table.Table
}

// A Source is what reports are drawn from.
type Source struct {
	db queries.DB
}

// NewSource returns a source that prices what is in store from book.
func NewSource(store queries.Store, book *pricing.Book) Source {
	return Source{queries.DB{Store: store, Prices: priceList{book}}}
}

// DB returns the store with its prices, for the packages below this one that have queries of their own.
func (s Source) DB() queries.DB { return s.db }

// A Period says which days a result covers.
type Period struct {
	Since    string `json:"since,omitempty"` // absent when open
	Until    string `json:"until,omitempty"`
	Timezone string `json:"timezone"`

	// The first and last days with any usage in the store, whatever was selected.
	HistoryFrom string `json:"history_from,omitempty"`
	HistoryTo   string `json:"history_to,omitempty"`
}

func newPeriod(selection queries.Selection, snapshot *queries.Snapshot) Period {
	return Period{date(selection.Since), date(selection.Until), selection.Zone.String(), date(snapshot.FirstAt), date(snapshot.LastAt)}
}

func (p Period) String() string {
	var days string
	switch {
	case p.Since == "" && p.Until == "":
		days = "all history"
	case p.Since == "":
		days = "up to " + p.Until
	case p.Until == "":
		days = "since " + p.Since
	case p.Since == p.Until:
		days = p.Since
	default:
		days = p.Since + " to " + p.Until
	}
	return days + " (" + p.Timezone + ")"
}
