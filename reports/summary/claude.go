package summary

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"observer/internal/scrub"
)

// Claude is a model behind the local claude command, and so the user's own login.
type Claude struct{ Model string }

// Answer implements [Model]. Text from logs reaches the command only on stdin, and
// finds nothing to act with: no tools, MCP servers, skills, hooks or project.
func (c Claude) Answer(ctx context.Context, request Request) (string, error) {
	empty, err := os.MkdirTemp("", "observer-summary-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(empty)

	cmd := exec.CommandContext(ctx, "claude", "--print", "--model="+c.Model, "--output-format=text",
		"--tools", "", "--strict-mcp-config", "--disable-slash-commands", `--settings={"disableAllHooks":true}`,
		"--no-session-persistence", "--system-prompt="+request.System)
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(request.Input), &stdout, &stderr
	cmd.Dir, cmd.WaitDelay = empty, time.Second
	cmd.Env = append(cmd.Environ(), "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
	if err := cmd.Run(); err != nil {
		// It reports some failures, such as a missing login, on stdout.
		return "", fmt.Errorf("claude: %w\n%s", cmp.Or(ctx.Err(), err), scrub.Excerpt(stderr.String()+stdout.String(), maxSummaryBytes))
	}
	return stdout.String(), nil
}
