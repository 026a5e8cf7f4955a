package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"observer/ingest"
	"observer/internal/config"
	"observer/reports"
	"observer/warehouse"
)

// An app wires the parts together for one command, each when it is first needed.
type app struct {
	*process
	command    string // set once it has started
	exitsAfter bool   // whether the process ends with this command
	forRequest bool   // whether its flags come from a request, which may not look at the disk
	homeFlag   string
	configFlag string

	env    ingest.Env
	config *config.Config
	store  *warehouse.Store
}

// configure finds the home folder and reads the config.
func (a *app) configure() (err error) {
	if a.config != nil {
		return nil
	}
	if a.env, err = a.environment(); err != nil {
		return err
	}
	a.config, err = a.configSource().Load()
	return err
}

func (a *app) environment() (ingest.Env, error) {
	if a.homeFlag == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return ingest.Env{}, fmt.Errorf("%w; name a home folder with --home", err)
		}
		return ingest.Env{Home: home, Getenv: a.getenv}, nil
	}
	home, err := filepath.Abs(a.homeFlag)
	if info, statErr := os.Stat(home); err != nil || statErr != nil || !info.IsDir() {
		return ingest.Env{}, usageErrorf("--home: %s is not a folder", a.homeFlag)
	}
	// Variables that move the tools' folders describe this user's home, not that one.
	return ingest.Env{Home: home, Getenv: func(string) string { return "" }}, nil
}

// configSource says where the settings are, once the home folder is found.
func (a *app) configSource() config.Source {
	variables := make(map[string]string)
	for _, assignment := range a.environ {
		name, value, _ := strings.Cut(assignment, "=")
		isOfOwnHome := name == "OBSERVER_OBSERVER_DB_PATH" || strings.HasPrefix(name, "OBSERVER_OBSERVER_ROOTS_")
		if strings.HasPrefix(name, config.VariablePrefix) && (a.homeFlag == "" || !isOfOwnHome) {
			variables[name] = value
		}
	}
	return config.Source{Path: a.configFlag, Home: a.env.Home, Env: variables}
}

// open reads the config and opens the store.
func (a *app) open() error {
	if err := a.configure(); err != nil || a.store != nil {
		return err
	}
	a.store = warehouse.Open(a.config.Observer.DBPath, warehouse.Options{
		Holder:  a.command,
		Owner:   a.owner(),
		Waiting: func(holder string) { a.notef("Still waiting for the store, which is in use by %s.", holder) },
	})
	return nil
}

func (a *app) close() error {
	switch {
	case a.store == nil:
		return nil
	case a.exitsAfter:
		return a.store.Abandon()
	default:
		return a.store.Close()
	}
}

// scanner returns a scanner into the open store.
func (a *app) scanner() *ingest.Scanner {
	scanner := &ingest.Scanner{Adapters: adapters(a.config.Observer.SkipTools...), Env: a.env, ExtraRoots: a.config.Observer.Roots, Sink: a.store}
	if indexing := a.config.Compression.Indexing; indexing.Enabled {
		scanner.ExcerptBytes = indexing.MaxExcerptBytes
	}
	return scanner
}

// source returns what reports are drawn from, first catching up with the logs
// unless told not to.
func (a *app) source(ctx context.Context, noScan bool) (reports.Source, error) {
	if err := a.open(); err != nil {
		return reports.Source{}, err
	}
	if !noScan {
		if _, err := a.scan(ctx, a.scanner()); err != nil {
			return reports.Source{}, err
		}
	}
	return reports.NewSource(a.store, a.config.Prices()), nil
}
