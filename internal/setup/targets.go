package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A layout says which entries a kind of settings file takes, and how they look.
type layout struct {
	servers    []string // the keys that lead to the MCP servers; nil if it has none
	server     string   // our server, in JSON, with %s for the program
	hooks      hookStyle
	statusLine bool
	canFilter  bool // whether a hook on filterEvent can replace a command's output
	isTOML     bool
	isBusy     bool // whether its tool rewrites it in everyday use
}

// The output filter is a hook that runs after the shell tool, when permission has been settled.
const filterEvent, filterMatcher = "PostToolUse", "Bash"

type hookStyle int

const (
	noHooks      hookStyle = iota
	groupedHooks           // an event lists groups, and a group lists hooks
	flatHooks              // an event lists hooks, and the file has a version
)

const (
	plainServer = `{"command": %s, "args": ["serve"]}`
	stdioServer = `{"type": "stdio", "command": %s, "args": ["serve"]}`
)

// layouts are named in the record, so a name is never changed.
var layouts = map[string]layout{
	"claude-settings": {hooks: groupedHooks, statusLine: true, canFilter: true},
	"claude-state":    {servers: []string{"mcpServers"}, server: stdioServer, isBusy: true},
	"codex-hooks":     {hooks: groupedHooks},
	"codex-config":    {isTOML: true, isBusy: true},
	"cursor-hooks":    {hooks: flatHooks},
	"gemini":          {servers: []string{"mcpServers"}, server: plainServer, hooks: groupedHooks},
	"mcp":             {servers: []string{"mcpServers"}, server: plainServer},
	"vscode":          {servers: []string{"servers"}, server: stdioServer},
	"copilot":         {servers: []string{"mcpServers"}, server: `{"type": "local", "command": %s, "args": ["serve"], "tools": ["*"]}`},
	"opencode":        {servers: []string{"mcp"}, server: `{"type": "local", "command": [%s, "serve"], "enabled": true}`},
	"openclaw":        {servers: []string{"mcp", "servers"}, server: plainServer, isBusy: true},
}

// A target is one settings file of one tool.
type target struct {
	tool, layout, path string
	signs              []string // paths, any of which shows that the tool is in use
	isInEditor         bool
}

func (t target) isDetected() bool { return slices.ContainsFunc(t.signs, exists) }

// Tools are those that can be set up.
var Tools = []string{"claude-code", "codex", "cursor", "gemini-cli", "opencode", "cline", "roo-code", "kilo-code", "copilot", "openclaw"}

// targets returns every file that observer could be registered in, in the order of [Tools].
func (in *Installer) targets() []target {
	var (
		join        = filepath.Join
		env         = in.Folders
		claude      = env.Dir("CLAUDE_CONFIG_DIR", ".claude")
		claudeState = join(env.Dir("CLAUDE_CONFIG_DIR", ""), ".claude.json")
		codex       = env.Dir("CODEX_HOME", ".codex")
		cursor      = env.InHome(".cursor")
		cursorSigns = append(env.AppDirs(join("Cursor", "User")), cursor)
		gemini      = join(env.Dir("GEMINI_CLI_HOME", ""), ".gemini")
		opencode    = join(env.Dir("XDG_CONFIG_HOME", ".config"), "opencode")
		kilo        = join(env.Dir("XDG_CONFIG_HOME", ".config"), "kilo")
		cline       = cmp.Or(in.Getenv("CLINE_DATA_DIR"), join(env.Dir("CLINE_DIR", ".cline"), "data"))
		clineMCP    = cmp.Or(in.Getenv("CLINE_MCP_SETTINGS_PATH"), join(cline, "settings", "cline_mcp_settings.json"))
		copilot     = env.Dir("COPILOT_HOME", ".copilot")
		claw        = cmp.Or(in.Getenv("OPENCLAW_STATE_DIR"), join(env.Dir("OPENCLAW_HOME", ""), ".openclaw"))
		clawConfig  = cmp.Or(in.Getenv("OPENCLAW_CONFIG_PATH"), join(claw, "openclaw.json"))
	)
	var all []target
	add := func(tool, layout, path string, signs ...string) {
		if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
		all = append(all, target{tool: tool, layout: layout, path: path, signs: append(signs, path)})
	}
	add("claude-code", "claude-settings", join(claude, "settings.json"), claude, claudeState)
	add("claude-code", "claude-state", claudeState, claude)
	add("codex", "codex-hooks", join(codex, "hooks.json"), codex)
	add("codex", "codex-config", join(codex, "config.toml"), codex)
	add("cursor", "cursor-hooks", join(cursor, "hooks.json"), cursorSigns...)
	add("cursor", "mcp", join(cursor, "mcp.json"), cursorSigns...)
	add("gemini-cli", "gemini", join(gemini, "settings.json"), gemini)
	add("opencode", "opencode", jsonOrJSONC(join(opencode, "opencode")), opencode, env.DataDir("opencode"))
	add("cline", "mcp", clineMCP, cline)
	add("kilo-code", "opencode", jsonOrJSONC(join(kilo, "kilo")), kilo, env.DataDir("kilo"))
	add("copilot", "copilot", join(copilot, "mcp-config.json"), copilot)
	add("openclaw", "openclaw", clawConfig, claw)
	for _, editor := range env.EditorDirs() {
		all = append(all, editorTargets(editor)...)
	}
	slices.SortStableFunc(all, func(a, b target) int { return slices.Index(Tools, a.tool) - slices.Index(Tools, b.tool) })
	return all
}

// editorTargets returns the targets below the User folder of VS Code or a relative.
func editorTargets(user string) []target {
	extension := func(tool, id, file string) target {
		storage := filepath.Join(user, "globalStorage", id)
		return target{tool, "mcp", filepath.Join(storage, "settings", file), []string{storage}, true}
	}
	chat := filepath.Join(user, "globalStorage", "github.copilot-chat")
	if strings.HasPrefix(filepath.Base(filepath.Dir(user)), "Code") {
		chat = user // VS Code itself comes with it
	}
	return []target{
		extension("cline", "saoudrizwan.claude-dev", "cline_mcp_settings.json"),
		extension("roo-code", "rooveterinaryinc.roo-cline", "mcp_settings.json"),
		extension("kilo-code", "kilocode.kilo-code", "mcp_settings.json"),
		{"copilot", "vscode", filepath.Join(user, "mcp.json"), []string{chat}, true},
	}
}

func jsonOrJSONC(stem string) string {
	if exists(stem + ".jsonc") {
		return stem + ".jsonc"
	}
	return stem + ".json"
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
