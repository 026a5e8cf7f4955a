package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"observer/queries"
)

// WhyGroupings are what [Source.Why] can group by. The first is the default.
var WhyGroupings = []string{"cause", "tool", "file", "command", "server"}

// WhyOptions say how far [Source.Why] drills down.
type WhyOptions struct {
	Session string // a whole id, see [Source.ResolveSession]; empty is every session
	By      string // one of the [WhyGroupings]
	Cause   string // one of the [Causes], to list its items
	Limit   int    // the items to list, of each cause; default 20
}

const defaultListed = 20

// Validate reports what is wrong with the options.
func (o WhyOptions) Validate() error {
	switch {
	case o.By != "" && !slices.Contains(WhyGroupings, o.By):
		return fmt.Errorf("cannot group by %q; choose from %s", o.By, strings.Join(WhyGroupings, ", "))
	case o.Cause != "" && !slices.Contains(Causes(), o.Cause):
		return fmt.Errorf("there is no cause %q; choose from %s", o.Cause, strings.Join(Causes(), ", "))
	case o.Cause != "" && o.By != "" && o.By != "cause":
		return fmt.Errorf("cannot both group by %s and list the cause %s; give one", o.By, o.Cause)
	}
	return nil
}

// listed returns the cause, as views/charges.sql names it, whose items are asked
// for. It is empty when the causes themselves are.
func (o WhyOptions) listed() string {
	return cmp.Or(o.Cause, map[string]string{"tool": "tool", "file": "file", "command": "commands", "server": "mcp"}[o.By])
}

func (o WhyOptions) args() queries.Args {
	return queries.Args{
		"with_parts": true, "session": o.Session, "cause": o.listed(), "limit": cmp.Or(o.Limit, defaultListed),
		"by_tool": o.By == "tool", "by_file": o.By == "file",
	}
}

// Why puts the cost of the selected turns down to causes. Its rows add up to its total.
type Why struct {
	Period         Period   `json:"period"`
	Session        string   `json:"session_id,omitempty"`
	By             string   `json:"by"`
	Cause          string   `json:"cause,omitempty"`
	Rows           []WhyRow `json:"rows"`
	Total          Usage    `json:"total"`
	UnpricedModels []string `json:"unpriced_models"`
}

// A Charge is a part of the cost. Only tool results have more than CostUSD.
type Charge struct {
	CostUSD   float64 `json:"cost_usd"`
	ResentUSD float64 `json:"resent_usd,omitempty"` // the part paid on turns after the first that sent it
	Calls     int64   `json:"calls,omitempty"`
	Tokens    int64   `json:"tokens,omitempty"` // added to the context, counted once
}

// A WhyItem is a file, command, server, model or the like.
type WhyItem struct {
	Key    string `json:"key"`
	IsRest bool   `json:"is_rest,omitempty"` // it stands for what is not listed
	Charge
}

// A WhyRow is a cause with its items, which add up to it, or else one item.
type WhyRow struct {
	WhyItem
	Label string    `json:"label,omitempty"`
	Items []WhyItem `json:"items,omitempty"`
}

// A whyPart is a row of why.sql.
type whyPart struct {
	WhyItem
	Cause        string  `json:"cause"`
	AllCostUSD   float64 `json:"all_cost_usd"`
	AllResentUSD float64 `json:"all_resent_usd"`
	AllCalls     int64   `json:"all_calls"`
	AllTokens    int64   `json:"all_tokens"`
}

// Why explains the cost of the selected turns.
func (s Source) Why(ctx context.Context, selection queries.Selection, options WhyOptions) (*Why, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	report := &Why{Session: options.Session, By: cmp.Or(options.By, "cause"), Cause: options.Cause}
	err := s.db.Read(ctx, selection, func(snapshot *queries.Snapshot) error {
		parts, err := queries.All[whyPart](ctx, snapshot, "why", options.args())
		if err != nil {
			return err
		}
		report.Period, report.Rows = newPeriod(selection, snapshot), causeRows(parts)
		report.Total, err = totalUsage(ctx, snapshot, selection, options.Session)
		return err
	})
	if err != nil {
		return nil, err
	}
	if listed := options.listed(); listed != "" {
		report.Rows = itemRows(report.Rows, listed, report.Total.pricedUSD())
	}
	report.UnpricedModels = append([]string{}, report.Total.UnpricedModels...)
	return report, nil
}

// totalUsage returns the total of [Source.Cost], for one session if it is named.
func totalUsage(ctx context.Context, snapshot *queries.Snapshot, selection queries.Selection, session string) (Usage, error) {
	by := "model"
	if session != "" {
		by = "session"
	}
	spent, err := cost(ctx, snapshot, selection, by)
	if err != nil {
		return Usage{}, err
	}
	if session == "" {
		return spent.Total, nil
	}
	for _, row := range spent.Rows {
		if row.Key == session {
			return row.Usage, nil
		}
	}
	return Usage{CostUSD: new(0.0)}, nil
}

func causeRows(parts []whyPart) []WhyRow {
	rows := []WhyRow{}
	for _, part := range parts {
		if len(rows) == 0 || rows[len(rows)-1].Key != part.Cause {
			all := Charge{part.AllCostUSD, part.AllResentUSD, part.AllCalls, part.AllTokens}
			rows = append(rows, WhyRow{WhyItem: WhyItem{Key: part.Cause, Charge: all}, Label: causeOf(part.Cause).label})
		}
		row := &rows[len(rows)-1]
		row.Items = append(row.Items, part.WhyItem)
	}
	for i, row := range rows {
		rows[i].Items = withRest(row.Items, "(the rest)", row.CostUSD)
	}
	return rows
}

// itemRows returns the items of one cause, and a row for all other causes.
func itemRows(causes []WhyRow, listed string, totalUSD float64) []WhyRow {
	var items []WhyItem
	if i := slices.IndexFunc(causes, func(row WhyRow) bool { return row.Key == listed }); i >= 0 {
		items = causes[i].Items
	}
	rows := []WhyRow{}
	for _, item := range withRest(items, "(other causes)", totalUSD) {
		rows = append(rows, WhyRow{WhyItem: item})
	}
	return rows
}

// withRest adds an item for what items lack of totalUSD, unless that is only rounding.
func withRest(items []WhyItem, key string, totalUSD float64) []WhyItem {
	for _, item := range items {
		totalUSD = addUSD(totalUSD, -item.CostUSD)
	}
	if totalUSD < 1e-6 {
		return items
	}
	return append(items, WhyItem{Key: key, IsRest: true, Charge: Charge{CostUSD: totalUSD}})
}

// A ChargedTurn is a turn with what it is charged for one cause. Context is charged
// to the turn that brought it in, which may be before the period.
type ChargedTurn struct {
	TurnKey    string    `json:"turn_key"`
	OccurredAt time.Time `json:"occurred_at"`
	Tool       string    `json:"tool"`
	Session    string    `json:"session_id"`
	Agent      string    `json:"agent_id,omitempty"`
	Project    string    `json:"project"`
	Model      string    `json:"model"`
	Charge
}

// WhyTurns returns the dearest turns behind the items that options list, or behind
// the one with the key item.
func (s Source) WhyTurns(ctx context.Context, selection queries.Selection, options WhyOptions, item string) (turns []ChargedTurn, err error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	args := options.args()
	args["by_turn"], args["item"] = true, item
	err = s.db.Read(ctx, selection, func(snapshot *queries.Snapshot) error {
		turns, err = queries.All[ChargedTurn](ctx, snapshot, "why_turns", args)
		return err
	})
	return turns, err
}
