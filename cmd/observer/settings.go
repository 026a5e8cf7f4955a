package main

import (
	"context"
	"slices"

	"observer/backfill"
	"observer/internal/config"
	"observer/reports"
	"observer/reports/web"
)

// mountSettings adds the routes of the Settings tab, the only ones that write.
func (s *service) mountSettings(server *web.Server) {
	a := s.app()
	settings := &web.Settings{
		Source: config.Source{Path: a.configFlag, Home: a.env.Home, Getenv: a.env.Getenv},
		Now:    a.now,
		Apply:  func() { s.app() },
	}
	server.Handle("GET /api/settings", settings.Get)
	server.Handle("PUT /api/settings", settings.Put)

	backfills := &web.Backfills{Modes: s.backfillModes, Run: s.runBackfill}
	server.Handle("GET /api/backfill", backfills.Get)
	server.Handle("POST /api/backfill", backfills.Post)
}

func (s *service) backfillModes(ctx context.Context) ([]reports.BackfillMode, error) {
	report, err := s.app().backfill(ctx, backfill.Modes(toolNames()), &backfillOptions{dryRun: true}, nil)
	if err != nil {
		return nil, err
	}
	return report.Modes, nil
}

func (s *service) runBackfill(mode string, progress func(done, total int64)) (*reports.Backfill, error) {
	modes := slices.DeleteFunc(backfill.Modes(toolNames()), func(m backfill.Mode) bool { return m.Name != mode })
	return s.app().backfill(s.ctx, modes, &backfillOptions{}, progress)
}
