package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"observer/reports"
	"observer/reports/web"
)

// A route answers GET /api/PATH by running a command.
type route struct {
	path     string
	command  func(*app) *cobra.Command
	argument string // the parameter that is the command's argument, if it takes one
	with     string // a flag that is always on
	failure  int    // the status when it fails, if that is no fault of the server
	live     bool   // whether it looks beyond the store, so that its answers cannot be kept
}

func routes() []route {
	return []route{
		{path: "actions", command: newActionsCommand},
		{path: "activity", command: newActivityCommand},
		{path: "analysis", command: newAnalysisCommand},
		{path: "blocks", command: newBlocksCommand},
		{path: "budget", command: newBudgetCommand},
		{path: "cost", command: newCostCommand},
		{path: "discover", command: newDiscoverCommand},
		{path: "doctor", command: newDoctorCommand, live: true},
		{path: "learn", command: newLearnCommand},
		{path: "movers", command: newMoversCommand},
		{path: "patterns", command: newPatternsCommand},
		{path: "prices", command: newPricesCommand, argument: "model", failure: http.StatusNotFound},
		{path: "routing", command: newRoutingCommand},
		{path: "score", command: newScoreCommand},
		{path: "search", command: newSearchCommand, argument: "query"},
		{path: "session", command: newSessionCommand, argument: "id"},
		{path: "sessions", command: newSessionsCommand},
		{path: "status", command: newStatusCommand},
		{path: "why", command: newWhyCommand},
		{path: "why/turns", command: newWhyCommand, with: "turns"},
	}
}

// parameters are the flags that a request may set, on the commands that have them.
// None may write anything, or name a path to read.
var parameters = []string{
	"days", "since", "until", "timezone", "project", "tool", "model", "session",
	"group_by", "by", "sort", "limit", "offset", "cause", "item", "tree", "in",
	"kind", "status", "failed", "target", "text", "id", "call", "excerpts", "min_failures", "warn_at",
}

// mount adds every route of the API to server.
func (s *service) mount(server *web.Server) {
	for _, route := range routes() {
		server.Handle("GET /api/"+route.path, func(w http.ResponseWriter, r *http.Request) error { return s.serveReport(w, r, route) })
	}
	server.Handle("GET /api/export.xlsx", s.serveWorkbook)
	server.Handle("GET /api/events", s.events.Serve)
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
	return s.respond(w, a, call, "application/json", func() ([]byte, error) {
		if route.live {
			return call.run(r.Context())
		}
		version := dataVersion{a, versionOf(a.store), a.now().Unix() / 60}
		return s.answers.Get(version, r.URL.RequestURI(), func() ([]byte, error) { return call.run(r.Context()) })
	})
}

func (s *service) serveWorkbook(w http.ResponseWriter, r *http.Request) error {
	a := s.app()
	call, err := newCall(a, route{command: newExportCommand}, r.URL.RawQuery)
	if err != nil {
		return err
	}
	call.args = []string{"xlsx"}
	if err := call.cmd.Flags().Set("out", "-"); err != nil {
		return err
	}
	return s.respond(w, a, call, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", func() ([]byte, error) {
		book, err := call.run(r.Context())
		if err == nil {
			w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="observer-%s.xlsx"`, a.localNow().Format(time.DateOnly)))
		}
		return book, err
	})
}

// respond catches up with the logs if the command would, and sends what answer returns.
func (s *service) respond(w http.ResponseWriter, a *app, call *call, contentType string, answer func() ([]byte, error)) error {
	response := http.NewResponseController(w)
	_ = response.SetWriteDeadline(time.Time{}) // a first scan, or a wait for the store, takes what it takes
	if call.cmd.Flags().Lookup("no-scan") != nil {
		if err := s.catchUp(a); err != nil {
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

// A call is a command with its flags set. No command line is ever parsed, so a
// value cannot turn into another flag.
type call struct {
	route   route
	cmd     *cobra.Command
	args    []string
	process *process
}

func newCall(shared *app, route route, rawQuery string) (*call, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, web.Errorf(http.StatusBadRequest, "the parameters cannot be read: %w", err)
	}
	a := *shared
	a.forRequest = true
	a.process = &process{stdout: io.Discard, stderr: io.Discard, getenv: shared.getenv, now: shared.now}
	c := &call{route: route, cmd: route.command(&a), process: a.process}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if err := c.set(name, query[name]); err != nil {
			return nil, web.Errorf(http.StatusBadRequest, "%s: %w", name, err)
		}
	}
	if route.argument != "" && c.cmd.ValidateArgs(c.args) != nil {
		return nil, web.Errorf(http.StatusBadRequest, "%s: this parameter is needed", route.argument)
	}
	return c, nil
}

func (c *call) set(name string, values []string) error {
	flag := c.cmd.Flags().Lookup(strings.ReplaceAll(name, "_", "-"))
	switch value := values[0]; {
	case len(values) > 1:
		return errors.New("give this parameter once")
	case strings.ContainsRune(value, 0) || value != strings.ToValidUTF8(value, ""):
		return errors.New("this is not text")
	case name != "" && name == c.route.argument:
		c.args = values
	case flag == nil || !slices.Contains(parameters, name):
		return errors.New("this route has no such parameter")
	case c.cmd.Flags().Set(flag.Name, value) != nil:
		return fmt.Errorf("%q is not a valid %s", value, flag.Value.Type())
	}
	return nil
}

// turnOn sets those of the switches that the command has.
func (c *call) turnOn(switches ...string) {
	for _, name := range switches {
		_ = c.cmd.Flags().Set(name, "true")
	}
}

var flagName = regexp.MustCompile(`\B--[a-z][a-z-]*`)

// run returns what the command prints. A command that prints its report and then
// fails, as budget does over a limit, has answered.
func (c *call) run(ctx context.Context) ([]byte, error) {
	if c.cmd.RunE == nil {
		return nil, web.Errorf(http.StatusNotFound, "there is no report %s", c.cmd.Name())
	}
	var out bytes.Buffer
	c.process.stdout = &out
	c.cmd.SetContext(ctx)
	err := c.cmd.RunE(c.cmd, c.args)
	c.process.stdout = io.Discard
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil || bytes.HasSuffix(out.Bytes(), []byte("\n}\n")):
		return out.Bytes(), nil
	case errors.Is(err, reports.ErrNoSession):
		return nil, web.Errorf(http.StatusNotFound, "%w", err)
	case isUsage || errors.Is(err, reports.ErrAmbiguousSession):
		return nil, web.Errorf(http.StatusBadRequest, "%s", flagName.ReplaceAllStringFunc(err.Error(), func(flag string) string {
			return strings.ReplaceAll(flag[2:], "-", "_")
		}))
	}
	return nil, web.Errorf(cmp.Or(c.route.failure, http.StatusInternalServerError), "%w", err)
}
