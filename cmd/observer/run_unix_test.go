//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// TestRunBehavesAsTheCommandDoes runs each script by itself, as a command that is
// filtered and as one that is not, and wants the same of all three.
func TestRunBehavesAsTheCommandDoes(t *testing.T) {
	signalled := func(s syscall.Signal) func(*os.Process, io.Closer) {
		return func(p *os.Process, _ io.Closer) { _ = p.Signal(s) }
	}
	for name, c := range map[string]struct {
		script string
		prefix string                             // to the shell line that runs it
		then   func(p *os.Process, out io.Closer) // once it has printed "ready"
	}{
		"exit code":         {script: "echo out; echo err >&2; exit 42"},
		"stdin":             {script: "cat"},
		"binary":            {script: `printf '\0\377\n=== RUN   A'`},
		"huge line":         {script: `head -c 3000000 /dev/zero | tr '\0' x`},
		"killed":            {script: "echo '=== RUN   A'; kill -KILL $$"},
		"crashed":           {script: "ulimit -c 0; kill -SEGV $$"},
		"terminated":        {script: "echo ready; exec sleep 60", then: signalled(syscall.SIGTERM)},
		"interrupted":       {script: "printf ready; exec sleep 60", then: signalled(syscall.SIGINT)},
		"signal handled":    {script: "trap 'echo bye; exit 7' HUP; echo ready; while :; do sleep 0.05; done", then: signalled(syscall.SIGHUP)},
		"signals ignored":   {script: "kill -INT $$; kill -HUP $$; echo alive", prefix: "trap '' INT HUP;"},
		"closed pipe":       {script: "exec yes ready", then: func(_ *os.Process, out io.Closer) { out.Close() }},
		"left running":      {script: "(while kill -0 $OUTER; do sleep 0.05; done 2>/dev/null; echo late) & echo early", prefix: "export OUTER=$$;"},
		"another open file": {script: "echo three >&3", prefix: "exec 3>&2;"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, program := range []string{"pytest", "other"} {
				if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\n"+c.script), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			outcome := func(command string) string {
				var stderr bytes.Buffer
				cmd := exec.Command("sh", "-c", c.prefix+"exec "+command)
				cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, strings.NewReader("typed\n"), &stderr
				stdout, input, err := os.Pipe()
				if err != nil {
					t.Fatal(err)
				}
				defer stdout.Close()
				cmd.Stdout = input
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				input.Close()
				ended := make(chan error)
				go func() { ended <- cmd.Wait() }()
				if c.then != nil {
					if _, err := io.ReadFull(stdout, make([]byte, len("ready"))); err != nil {
						t.Fatal(err)
					}
					c.then(cmd.Process, stdout)
				}
				text, _ := io.ReadAll(stdout) // it may have been closed
				return fmt.Sprintf("%v, stderr %q, stdout %q", <-ended, &stderr, text)
			}
			want := outcome("./other")
			for _, command := range []string{"observer run ./pytest", "observer run ./other"} {
				if got := outcome(command); got != want {
					t.Errorf("%s: got %.200s, want %.200s", command, got, want)
				}
			}
		})
	}
}
