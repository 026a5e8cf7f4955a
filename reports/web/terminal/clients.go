package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Launch is a program to run, with no shell between.
type Launch struct {
	Args   []string `json:"args"`
	Folder string   `json:"folder"`
}

// client returns the program of a tool, and its word for resuming a session.
func client(tool string) (program, resume string) {
	switch tool {
	case "claude-code":
		return "claude", "--resume"
	case "codex":
		return "codex", "resume"
	case "copilot":
		return "copilot", "--resume"
	case "cursor":
		return "cursor-agent", "--resume"
	case "gemini-cli":
		return "gemini", "--resume"
	case "kilo-code":
		return "kilo", "--session"
	case "opencode", "pi":
		return tool, "--session"
	case "cline":
		return tool, "--id"
	}
	return "", ""
}

// New returns what starts a new session of tool in folder.
func New(tool, folder string) (Launch, error) {
	program, _ := client(tool)
	if program == "" {
		return Launch{}, fmt.Errorf("observer knows no program that runs %s in a terminal", tool)
	}
	if _, err := exec.LookPath(program); err != nil {
		return Launch{}, fmt.Errorf("%s is not on observer's PATH", program)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !filepath.IsAbs(folder) {
		return Launch{}, fmt.Errorf("the session's folder, %q, is not on this machine", folder)
	}
	return Launch{[]string{program}, folder}, nil
}

// Resume returns what resumes the session with this id. An id comes from a log, so
// it must not be able to pass for a flag, a path or a prompt.
func Resume(tool, folder, id string) (Launch, error) {
	launch, err := New(tool, folder)
	if err != nil {
		return Launch{}, err
	}
	const alphanumeric, maxLength = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 128
	if id == "" || len(id) > maxLength || id[0] == '-' || strings.Trim(id, alphanumeric+"-_") != "" {
		return Launch{}, fmt.Errorf("%q cannot be resumed: an id has only letters, digits, _ and -, and does not start with -", id)
	}
	_, resume := client(tool)
	launch.Args = append(launch.Args, resume, id)
	return launch, nil
}
