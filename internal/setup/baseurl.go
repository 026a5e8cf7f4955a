package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// A BaseURL is a setting that sends a client's requests to another place than its vendor.
type BaseURL struct {
	Tool    string // empty if any client may read it
	Setting string // its name and place
	URL     string

	// LoadsAllTools is set if Claude Code then sends every MCP tool with every request.
	LoadsAllTools bool
}

// BaseURLs returns those in the environment and in the user's settings for Claude Code
// and Codex. Files that cannot be read have none.
func (in *Installer) BaseURLs() []BaseURL {
	var claude struct{ Env map[string]any }
	claudePath := filepath.Join(in.Folders.Dir("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
	readSettings(claudePath, unmarshalJSONC, &claude)
	claudeURL, _ := claude.Env["ANTHROPIC_BASE_URL"].(string)
	loadsAllTools := claude.Env["ENABLE_TOOL_SEARCH"] == nil && in.Getenv("ENABLE_TOOL_SEARCH") == ""

	var codex struct {
		OpenAIURL string `toml:"openai_base_url"`
		Provider  string `toml:"model_provider"`
		Providers map[string]struct {
			URL string `toml:"base_url"`
		} `toml:"model_providers"`
	}
	codexPath := filepath.Join(in.Folders.Dir("CODEX_HOME", ".codex"), "config.toml")
	readSettings(codexPath, toml.Unmarshal, &codex)
	codexURL := BaseURL{Tool: "codex", Setting: "openai_base_url in " + codexPath, URL: codex.OpenAIURL}
	if cmp.Or(codex.Provider, "openai") != "openai" {
		codexURL.Setting, codexURL.URL = "model_providers."+codex.Provider+".base_url in "+codexPath, codex.Providers[codex.Provider].URL
	}

	return slices.DeleteFunc([]BaseURL{
		{"claude-code", "ANTHROPIC_BASE_URL in the environment", in.Getenv("ANTHROPIC_BASE_URL"), loadsAllTools},
		{"claude-code", "ANTHROPIC_BASE_URL in " + claudePath, claudeURL, loadsAllTools},
		codexURL,
		{Setting: "OPENAI_BASE_URL in the environment", URL: in.Getenv("OPENAI_BASE_URL")},
	}, func(b BaseURL) bool { return b.URL == "" })
}

func readSettings(path string, unmarshal func([]byte, any) error, into any) {
	if data, err := os.ReadFile(path); err == nil {
		_ = unmarshal(bytes.TrimPrefix(data, byteOrderMark), into) // the tool itself says what is wrong with it
	}
}

func unmarshalJSONC(data []byte, into any) error {
	standard, err := hujson.Standardize(append(data, '\n')) // a comment needs its line end
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}
