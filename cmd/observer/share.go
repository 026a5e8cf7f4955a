package main

import (
	"bufio"
	"context"
	"errors"
	"time"

	"observer/reports"
	"observer/reports/web"
)

// showSessionPage writes a whole session as a page to share.
func (a *app) showSessionPage(ctx context.Context, source reports.Source, zone *time.Location, id string) error {
	session, err := source.SessionInFull(ctx, zone, id, a.now())
	if err != nil {
		return err
	}
	out := bufio.NewWriter(a.stdout)
	return errors.Join(session.WritePage(out, reports.PageOptions{Palette: web.Palette(), Home: a.env.Home}), out.Flush())
}
