package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

func applyDefaults(leaves []setting, home string) error {
	for _, s := range leaves {
		if err := assignText(s, s.tag.Get("default"), home); err != nil {
			return fmt.Errorf("default of %s: %w", s.key, err)
		}
	}
	return nil
}

func applyEnvironment(leaves []setting, home string, getenv func(string) string) error {
	var errs []error
	for _, s := range leaves {
		variable := s.key.variable()
		if err := assignText(s, getenv(variable), home); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", variable, err))
		}
	}
	return errors.Join(errs...)
}

// assignText sets s from the text of a variable. Empty text means unset.
func assignText(s setting, text, home string) error {
	if text == "" {
		return nil
	}
	return converter{home: home}.assign(s, parseText(s, text))
}

// parseText returns text as the type that s holds or, failing that, as it is,
// for the converter to reject.
func parseText(s setting, text string) any {
	var value any = text
	var err error
	switch s.value.Kind() {
	case reflect.Bool:
		value, err = strconv.ParseBool(text)
	case reflect.Int:
		value, err = strconv.ParseInt(text, 10, 64)
	case reflect.Float64:
		value, err = strconv.ParseFloat(text, 64)
	case reflect.Slice:
		value = splitList(text, s.isPath())
	}
	if err != nil {
		return text
	}
	return value
}

// splitList splits paths as in PATH and anything else at commas. It drops empty items.
func splitList(text string, ofPaths bool) []any {
	parts := strings.Split(text, ",")
	if ofPaths {
		parts = filepath.SplitList(text)
	}
	var items []any
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			items = append(items, part)
		}
	}
	return items
}
