package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"observer/ingest/spool"
	"observer/internal/compress"
	"observer/internal/kept"
	"observer/internal/setup"
)

// agreeToPurge says what would be lost, and fails unless the user wants that.
func (a *app) agreeToPurge(ctx context.Context, opts uninstallOptions) error {
	if len(opts.tools) > 0 {
		return usageErrorf("--purge is for all tools; name none")
	}
	source, err := a.source(ctx, true)
	if err != nil {
		return err
	}
	dir := a.env.InHome(".observer")
	history, err := source.History(ctx, dir)
	switch {
	case err == nil:
		fmt.Fprintln(a.stdout, history)
	case filepath.Dir(a.store.Path()) != dir: // it may be anybody's file
		return err
	default:
		a.notef("The store %s cannot be read, so what it holds is unknown.", a.store.Path())
	}
	fmt.Fprintf(a.stdout, "A purge deletes the store, and from %s the config, the backups of settings, kept outputs and what hooks and the proxy have captured.\n", dir)
	switch {
	case opts.force || opts.dryRun:
		return nil
	case !a.canAsk():
		return errors.New("--purge asks first, and there is no terminal; add --force to go ahead. Nothing was changed")
	}
	return a.confirm(ctx, "Delete all this for good?")
}

// purge deletes the store, and observer's files in dir. What the user has put there stays.
func (a *app) purge(ctx context.Context, dir string) error {
	if err := a.store.Remove(ctx); err != nil {
		return err
	}
	for _, path := range []string{
		filepath.Join(dir, "config.toml"), filepath.Join(dir, "config.toml.bak"),
		filepath.Join(dir, setup.RecordFile), filepath.Join(dir, setup.BackupFolder),
		string(spool.In(a.env.Home)), kept.In(a.env.Home).Dir(), compress.VerdictsDir(a.env.Home),
		dayCostPath(a.env.Home), refresher(a.env.Home).Lock, tokenPath(a.env.Home),
	} {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	fmt.Fprintln(a.stdout, "Purged. The binary is yours to delete.")
	rest, _ := os.ReadDir(dir) // it may never have been made
	var names []string
	for _, entry := range rest {
		names = append(names, entry.Name())
	}
	if names != nil {
		a.notef("Kept in %s: %s.", dir, strings.Join(names, ", "))
	} else {
		_ = os.Remove(dir)
	}
	return nil
}
