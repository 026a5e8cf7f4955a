package config

import (
	"cmp"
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
	cfg, err := Salvage(path, home, getenv)
	if err != nil {
		return nil, err
	}
	return cfg, nil
}

// Salvage is [Load] for diagnosis: beside any error, it returns the settings
// that it could make out.
func Salvage(path, home string, getenv func(string) string) (*Config, error) {
	cfg := &Config{Path: filepath.Join(home, ".observer", "config.toml")}
	if path != "" {
		cfg.Path = expandHome(path, home)
	}
	root := topLevel(cfg)
	leaves := root.leaves()
	mistakes := applyDefaults(leaves, home)
	file, err := cfg.readFile(path == "")
	if err == nil {
		err = file.apply(root, home)
	}
	mistakes = errors.Join(mistakes, err, applyEnvironment(leaves, home, getenv))

	if cfg.prices, err = pricing.New(cfg.Intelligence.Pricing.Models, cfg.Intelligence.Pricing.Aliases); err == nil {
		return cfg, mistakes
	}
	if entry, ok := errors.AsType[*pricing.EntryError](err); ok {
		table := "models"
		if entry.IsAlias {
			table = "aliases"
		}
		err = file.mistakeAt(key{"intelligence", "pricing", table, entry.Name}, entry.Err)
	}
	cfg.prices, _ = pricing.New(nil, nil) // only an entry can be wrong
	return cfg, cmp.Or(mistakes, err)
}

// readFile makes c.Path absolute, and parses the file there.
func (c *Config) readFile(optional bool) (*file, error) {
	path, err := filepath.Abs(c.Path)
	if err != nil {
		return nil, fmt.Errorf("locate config: %w", err)
	}
	c.Path = path
	data, err := os.ReadFile(path)
	if absent := optional && errors.Is(err, fs.ErrNotExist); err != nil && !absent {
		return nil, fmt.Errorf("read config: %w", err)
	}
	return parseFile(path, data)
}
