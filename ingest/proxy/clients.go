package proxy

import (
	"fmt"
	"strings"
)

// ClientSettings says how to point each client at the proxy at origin.
func ClientSettings(origin string, upstreams Upstreams) string {
	// Claude Code takes any other URL for a gateway that may lack the API's features.
	// Saying that it is not would be wrong if the upstream is one.
	firstParty := ""
	if strings.TrimSuffix(upstreams.Anthropic, "/") == "https://api.anthropic.com" {
		firstParty = "\nexport _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL=1  # or a 1M window falls to 200K"
	}
	return fmt.Sprintf(`# The proxy's address is %[1]s

# Claude Code: in its shell, or under "env" in ~/.claude/settings.json.
# With any base URL, it may no longer show your plan's limits.
export ANTHROPIC_BASE_URL=%[1]s
export ENABLE_TOOL_SEARCH=true  # or every MCP tool is sent in every request%[2]s

# Codex: one of these at the top of ~/.codex/config.toml.
#   openai_base_url = "%[1]s/v1"  # with an API key
#   openai_base_url = "%[1]s%[3]s"  # with ChatGPT

# Other clients of OpenAI's APIs.
export OPENAI_BASE_URL=%[1]s/v1
`, origin, firstParty, chatGPTPath)
}
