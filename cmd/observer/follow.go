package main

import (
	"context"
	"slices"
	"time"

	"observer/internal/dataset"
)

// importFollowed imports what is new in the folders that the config names, and returns what it skipped.
func (a *app) importFollowed(ctx context.Context) ([]dataset.Problem, error) {
	if len(a.config.Team.Follow) == 0 {
		return nil, nil
	}
	found, err := a.store.Import(ctx, a.config.Team.Follow...)
	return found.Problems, err
}

const followInterval = 30 * time.Second

// keepFollowing follows the folders of the app in force until ctx ends, and tells of each fault once.
func keepFollowing(ctx context.Context, current func() *app) error {
	told := make(map[string]bool)
	for {
		a := current()
		problems, err := a.importFollowed(ctx)
		if err != nil && ctx.Err() == nil {
			a.noteTrouble(err)
		}
		a.noteSkippedFiles(slices.DeleteFunc(problems, func(p dataset.Problem) bool {
			fault := p.Path + p.Err.Error()
			wasTold := told[fault]
			told[fault] = true
			return wasTold
		}), maxProblemsListed)
		if !sleep(ctx, followInterval) {
			return nil
		}
	}
}
