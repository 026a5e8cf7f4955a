package main

import (
	"mime"
	"net/http"
	"time"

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

// A dataVersion is all that an answer depends on, beside the question.
type dataVersion struct {
	app    *app
	store  storeVersion
	minute int64
}

func (s *service) serveReport(w http.ResponseWriter, r *http.Request, route route) error {
	a := s.app()
	call, err := newCall(a, route, r.URL.RawQuery)
	if err != nil {
		return err
	}
	call.turnOn("json", route.with)
	return s.respond(w, r, a, call, "application/json", func() ([]byte, error) {
		if route.live {
			return call.run(r.Context())
		}
		version := dataVersion{a, versionOf(a.store), a.now().Unix() / 60}
		return s.answers.Get(version, r.URL.RequestURI(), func() ([]byte, error) { return call.run(r.Context()) })
	})
}

func (s *service) serveWorkbook(w http.ResponseWriter, r *http.Request) error {
	const contentType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	return s.serveDownload(w, r, route{command: newExportCommand}, contentType, func(a *app, call *call) (string, error) {
		call.args = []string{"xlsx"}
		return a.workbookStem() + ".xlsx", call.cmd.Flags().Set("out", "-")
	})
}

func (s *service) serveSessionPage(w http.ResponseWriter, r *http.Request) error {
	return s.serveDownload(w, r, route{command: newSessionCommand, argument: "id"}, "text/html; charset=utf-8", func(_ *app, call *call) (string, error) {
		return "session-" + r.URL.Query().Get("id") + ".html", call.cmd.Flags().Set("format", "html")
	})
}

// serveDownload sends a command's output as a file. Prepare completes the call, and names the file.
func (s *service) serveDownload(w http.ResponseWriter, r *http.Request, route route, contentType string, prepare func(*app, *call) (name string, err error)) error {
	a := s.app()
	call, err := newCall(a, route, r.URL.RawQuery)
	if err != nil {
		return err
	}
	name, err := prepare(a, call)
	if err != nil {
		return err
	}
	return s.respond(w, r, a, call, contentType, func() ([]byte, error) {
		file, err := call.run(r.Context())
		if err == nil {
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		}
		return file, err
	})
}

// respond catches up with the logs if the command would, and sends what answer returns.
func (s *service) respond(w http.ResponseWriter, r *http.Request, a *app, call *call, contentType string, answer func() ([]byte, error)) error {
	response := http.NewResponseController(w)
	_ = response.SetWriteDeadline(time.Time{}) // a first scan, or a wait for the store, takes what it takes
	if call.cmd.Flags().Lookup("no-scan") != nil {
		if err := s.catchUp(a, r); err != nil {
			return err
		}
		call.turnOn("no-scan")
	}
	body, err := answer()
	if err != nil {
		return err
	}
	_ = response.SetWriteDeadline(time.Now().Add(time.Minute))
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // the client has left
	return nil
}
