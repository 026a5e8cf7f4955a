package main

import (
	"context"
	"fmt"
	"time"
)

// This file is for the commands that a coding tool runs, which must never hold it up or fill its context.

// patience is the longest that a coding tool is kept waiting for one step.
const patience = time.Second

// guarded returns what work does, or an error if it panics or takes too long. Work
// is then left behind, so this is only for a process that is about to exit.
func guarded[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
			done <- err
		}()
		result, err = work(ctx)
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, fmt.Errorf("gave up waiting: %w", ctx.Err())
	}
}

// confide tells a person of err, but not a coding tool, which would pass it on at every turn.
func (p *process) confide(err error) {
	if _, ok := terminal(p.stderr); ok && err != nil {
		p.notef("observer: %v", err)
	}
}
