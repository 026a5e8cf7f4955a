package main

import (
	"net/http"

	"github.com/spf13/cobra"

	"observer/reports/web"
)

// A route answers GET /api/PATH by running a command.
type route struct {
	path     string
	command  func(*app) *cobra.Command
	argument string // the parameters that are the command's arguments, with spaces between
	with     string // a flag that is always on
	failure  int    // the status when it fails, if that is no fault of the server
	live     bool   // whether it looks beyond the store, so that its answers cannot be kept
}

func routes() []route {
	return []route{
		{path: "actions", command: newActionsCommand},
		{path: "activity", command: newActivityCommand},
		{path: "agent", command: newAgentCommand, argument: "id agent", live: true},
		{path: "analysis", command: newAnalysisCommand},
		{path: "baselines", command: newBaselinesCommand},
		{path: "blocks", command: newBlocksCommand},
		{path: "budget", command: newBudgetCommand},
		{path: "compression", command: newCompressionCommand},
		{path: "cost", command: newCostCommand},
		{path: "diff", command: newDiffCommand, argument: "a b"},
		{path: "discover", command: newDiscoverCommand},
		{path: "doctor", command: newDoctorCommand, live: true},
		{path: "event", command: newEventCommand, argument: "id", live: true},
		{path: "insights", command: newInsightsCommand, argument: "id"},
		{path: "learn", command: newLearnCommand},
		{path: "live", command: newLiveCommand},
		{path: "movers", command: newMoversCommand},
		{path: "patterns", command: newPatternsCommand},
		{path: "prices", command: newPricesCommand, argument: "model", failure: http.StatusNotFound},
		{path: "proxy", command: newProxyCallsCommand},
		{path: "routing", command: newRoutingCommand},
		{path: "score", command: newScoreCommand},
		{path: "search", command: newSearchCommand, argument: "query"},
		{path: "session", command: newSessionCommand, argument: "id"},
		{path: "sessions", command: newSessionsCommand},
		{path: "status", command: newStatusCommand},
		{path: "trace", command: newTraceCommand, argument: "id"},
		{path: "why", command: newWhyCommand},
		{path: "why/turns", command: newWhyCommand, with: "turns"},
	}
}

// parameters are the flags that a request may set, on the commands that have them.
// None may write anything, or name a path to read.
var parameters = []string{
	"days", "since", "until", "timezone", "project", "tool", "model", "session",
	"team", "user", "machine", "account",
	"group_by", "by", "sort", "limit", "offset", "cause", "item", "tree", "in",
	"kind", "status", "failed", "target", "text", "id", "call", "excerpts", "min_failures", "warn_at", "source",
	"show", "agent", "at", "weekday", "hour", "finding", "state", "after", "rebuilds", "within",
}

// mount adds every route of the API to server.
func (s *service) mount(server *web.Server) {
	for _, route := range routes() {
		server.Handle("GET /api/"+route.path, func(w http.ResponseWriter, r *http.Request) error { return s.serveReport(w, r, route) })
	}
	server.Handle("GET /api/export.xlsx", s.serveWorkbook)
	server.Handle("POST /api/agent/brief", s.serveBriefs())
	server.Handle("GET /api/events", s.events.Serve)
	server.Handle("GET /api/session.html", s.serveSessionPage)
	s.mountFeeds(server)
	s.mountSettings(server)
}
