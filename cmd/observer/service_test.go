package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestAConfigThatIsBeingSavedStaysInForce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const gateway = "https://gateway.example"
		home := t.TempDir()
		path := filepath.Join(home, "config.toml")
		save := func() error { return os.WriteFile(path, []byte("[proxy]\nopenai_upstream = '"+gateway+"'\n"), 0o600) }
		a := &app{process: &process{stderr: io.Discard, getenv: func(string) string { return "" }}, homeFlag: home, configFlag: path}
		if err := errors.Join(save(), a.configure()); err != nil {
			t.Fatal(err)
		}
		s := &service{current: a}
		s.app()
		for _, isSaved := range []bool{true, false} {
			if err := os.Truncate(path, 0); err != nil {
				t.Fatal(err)
			}
			if isSaved {
				time.AfterFunc(time.Millisecond, func() { _ = save() }) // or the upstream shows it
			}
			if got := s.app().upstreams().OpenAI; (got == gateway) != isSaved {
				t.Errorf("saved is %v, and the upstream is %s", isSaved, got)
			}
		}
	})
}
