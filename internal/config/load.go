package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"observer/internal/pricing"
)

// Load returns the defaults, overridden by the file at path and then by the
// environment. An empty path means .observer/config.toml under home, which need
// not exist. The error has a line per mistake, naming its file, line and key,
// or its variable.
func Load(path, home string, getenv func(string) string) (*Config, error) {
	optional := path == ""
	if optional {
		path = filepath.Join(home, ".observer", "config.toml")
	} else {
		path = expandHome(path, home)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("locate config: %w", err)
	}
	data, err := os.ReadFile(path)
	if absent := optional && errors.Is(err, fs.ErrNotExist); err != nil && !absent {
		return nil, fmt.Errorf("read config: %w", err)
	}
	file, err := parseFile(path, data)
	if err != nil {
		return nil, err
	}

	cfg := &Config{Path: path}
	root := topLevel(cfg)
	leaves := root.leaves()
	err = errors.Join(
		applyDefaults(leaves, home),
		file.apply(root, home),
		applyEnvironment(leaves, home, getenv),
	)
	if err != nil {
		return nil, err
	}

	cfg.prices, err = pricing.New(cfg.Intelligence.Pricing.Models, cfg.Intelligence.Pricing.Aliases)
	if entry, ok := errors.AsType[*pricing.EntryError](err); ok {
		table := "models"
		if entry.IsAlias {
			table = "aliases"
		}
		return nil, file.mistakeAt(key{"intelligence", "pricing", table, entry.Name}, entry.Err)
	}
	return cfg, err
}
