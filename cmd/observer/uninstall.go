package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"observer/ingest/spool"
	"observer/internal/compress"
	"observer/internal/kept"
	"observer/internal/setup"
)

type uninstallOptions struct {
	setupOptions
	purge, force bool
}

func newUninstallCommand(a *app) *cobra.Command {
	var opts uninstallOptions
	cmd := &cobra.Command{
		Use:   "uninstall [TOOL...]",
		Short: "Take observer out of your tools' settings",
		Long: `Uninstall undoes init, for the tools named or for all. A file gets its original
bytes back, or if it was edited since, loses only observer's entries.

Your history stays unless you add --purge, which says what would be lost and asks
first. Tools delete their old logs, so the store may be the only copy.`,
		Example: `  observer uninstall --all
  observer uninstall codex
  observer uninstall --purge --dry-run`,
		RunE: func(cmd *cobra.Command, _ []string) error { return runUninstall(cmd.Context(), a, opts) },
	}
	opts.register(cmd)
	cmd.Flags().BoolVar(&opts.purge, "purge", false, "also delete the store, the config and observer's other files")
	cmd.Flags().BoolVar(&opts.force, "force", false, "do not ask")
	return cmd
}

func runUninstall(ctx context.Context, a *app, opts uninstallOptions) (err error) {
	if a.env, err = a.environment(); err != nil {
		return err
	}
	if opts.purge {
		if err := a.agreeToPurge(ctx, opts); err != nil {
			return err
		}
	}
	opts.all = opts.all || opts.force || opts.purge
	installer := a.installer()
	changes, err := a.changeSettings(ctx, installer, installer.Uninstall, opts.setupOptions)
	switch {
	case err != nil && opts.purge:
		return fmt.Errorf("%w\nNothing was purged, since a tool may still run observer", err)
	case err != nil:
		return err
	case len(changes) == 0:
		a.notef("Found no entry of observer's to remove.")
	}
	if !opts.purge || opts.dryRun {
		return nil
	}
	return a.purge(ctx, installer.Dir)
}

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
