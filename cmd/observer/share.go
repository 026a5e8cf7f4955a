package main

import (
	"bufio"
	"context"
	"errors"
	"mime"
	"net/http"
	"time"

	"observer/reports"
	"observer/reports/web"
)

// showSessionPage writes a whole session as a page to share.
func (a *app) showSessionPage(ctx context.Context, source reports.Source, zone *time.Location, id string) error {
	session, err := source.SessionInFull(ctx, zone, id)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(a.stdout)
	return errors.Join(session.WritePage(out, reports.PageOptions{Palette: web.Palette(), Home: a.env.Home}), out.Flush())
}

func (s *service) serveSessionPage(w http.ResponseWriter, r *http.Request) error {
	a := s.app()
	call, err := newCall(a, route{command: newSessionCommand, argument: "id"}, r.URL.RawQuery)
	if err != nil {
		return err
	}
	if err := call.cmd.Flags().Set("format", "html"); err != nil {
		return err
	}
	return s.respond(w, r, a, call, "text/html; charset=utf-8", func() ([]byte, error) {
		page, err := call.run(r.Context())
		if err == nil {
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "session-" + call.args[0] + ".html"}))
		}
		return page, err
	})
}
