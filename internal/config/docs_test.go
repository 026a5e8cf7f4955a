package config

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestManualListsEveryKey(t *testing.T) {
	page := readPage(t, "configuration.md")
	var visit func(s setting)
	visit = func(s setting) {
		switch {
		case s.isOpen():
			visit(s.entry("NAME"))
		case s.isTable():
			for _, child := range s.children() {
				visit(child)
			}
		default:
			for _, want := range documentation(s) {
				if !strings.Contains(page, want) {
					t.Errorf("%s: docs/configuration.md lacks %s", s.key, want)
				}
			}
		}
	}
	visit(topLevel(&Config{}))
}

// documentation returns the text that the manual must have for a value.
func documentation(s setting) []string {
	help := s.tag.Get("help")
	switch {
	case s.tag.Get("keys") != "":
		return []string{"`" + s.name() + "`"}
	case s.tag.Get("default") != "":
		return []string{fmt.Sprintf("| `%s` | `%s` | %s", s.key, s.tag.Get("default"), help)}
	default:
		return []string{fmt.Sprintf("| `%s` | %s", s.name(), help)}
	}
}

func TestManualExamplesLoad(t *testing.T) {
	example := regexp.MustCompile("(?s)```toml\n(.*?)```")
	for _, name := range []string{"configuration.md", "pricing.md"} {
		for _, match := range example.FindAllStringSubmatch(readPage(t, name), -1) {
			if _, err := load(t.TempDir(), match[1], nil); err != nil {
				t.Errorf("docs/%s: %v", name, err)
			}
		}
	}
}
