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
	source := Source{path, home, getenv}
	path, data, readErr := source.read()
	cfg, err := source.build(path, data)
	return cfg, errors.Join(readErr, err)
}

// A Source says where settings come from, as the arguments of [Load] do.
type Source struct {
	Path, Home string
	Getenv     func(string) string
}

// read returns the file's absolute path and its content, which is nil if the
// default file does not exist.
func (s Source) read() (path string, data []byte, err error) {
	path, err = filepath.Abs(ExpandHome(cmp.Or(s.Path, "~/.observer/config.toml"), s.Home))
	if err != nil {
		return s.Path, nil, fmt.Errorf("locate config: %w", err)
	}
	data, err = os.ReadFile(path)
	if absent := s.Path == "" && errors.Is(err, fs.ErrNotExist); err != nil && !absent {
		return path, nil, fmt.Errorf("read config: %w", err)
	}
	return path, data, nil
}

// build returns the settings that it can make out, given the file's content.
func (s Source) build(path string, data []byte) (*Config, error) {
	cfg := &Config{Path: path}
	root := topLevel(cfg)
	leaves := root.leaves()
	mistakes := applyDefaults(leaves, s.Home)
	file, err := parseFile(path, data)
	if err == nil {
		err = file.apply(root, s.Home)
	}
	mistakes = errors.Join(mistakes, err, applyEnvironment(leaves, s.Home, s.Getenv))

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
