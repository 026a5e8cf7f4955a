//go:build unix

package wrap

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const shell = "/bin/sh"

// ignoresInterrupt is how the process was started, as a script's background job is.
// That cannot be told any more once main listens for the signal.
var ignoresInterrupt = signal.Ignored(syscall.SIGINT)

// Exec replaces this process with c. It returns only if c cannot start.
func (c Command) Exec() error {
	if ignoresInterrupt {
		signal.Ignore(syscall.SIGINT)
	}
	err := syscall.Exec(c.path, c.args, os.Environ())
	if errors.Is(err, syscall.ENOEXEC) {
		err = syscall.Exec(shell, c.asScript(), os.Environ())
	}
	return fmt.Errorf("%s: %w", c.args[0], err)
}

func (c Command) start(attr *os.ProcAttr) (*os.Process, error) {
	process, err := os.StartProcess(c.path, c.args, attr)
	if errors.Is(err, syscall.ENOEXEC) {
		return os.StartProcess(shell, c.asScript(), attr)
	}
	return process, err
}

// asScript returns the arguments with which a shell runs a file that has no #! line.
func (c Command) asScript() []string { return append([]string{shell, c.path}, c.args[1:]...) }

// catchSignals leaves alone the signals that are ignored, which the command then ignores too.
func catchSignals() chan os.Signal {
	if ignoresInterrupt {
		signal.Ignore(syscall.SIGINT)
	}
	signals := make(chan os.Signal, 16)
	for _, s := range []os.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGPIPE,
	} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

func forward(signals <-chan os.Signal, to *os.Process, isAttended bool) {
	for s := range signals {
		switch {
		case s == syscall.SIGPIPE: // it gets its own when it next writes
		case isAttended && (s == syscall.SIGINT || s == syscall.SIGQUIT): // a second one often means "skip the clean-up"
		default:
			_ = to.Signal(s) // it may have exited
		}
	}
}

// maxPipeBytes is the most that a pipe holds.
const maxPipeBytes = 1 << 20

// drain copies what is in pipe without waiting for more, and reports whether more may come.
func drain(out io.Writer, pipe *os.File) (isOpen bool) {
	conn, err := pipe.SyscallConn()
	if err != nil || pipe.SetReadDeadline(time.Time{}) != nil {
		return false
	}
	buffer := make([]byte, 32<<10)
	for total := 0; total < maxPipeBytes; {
		var n int
		_ = conn.Read(func(fd uintptr) bool { // fails only for a closed file, and leaves n at 0
			n, err = syscall.Read(int(fd), buffer)
			return true
		})
		if n <= 0 {
			return errors.Is(err, syscall.EAGAIN)
		}
		if _, err := out.Write(buffer[:n]); err != nil {
			return false
		}
		total += n
	}
	return true
}

// Exit ends this process as the command ended: with its code, or by its signal.
func (e *Ending) Exit() {
	if e.pipe != nil { // what it left running must not die of a closed pipe
		relay := exec.Command("cat")
		relay.Stdin, relay.Stdout = e.pipe, os.Stdout
		_ = relay.Start()
	}
	status := e.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		os.Exit(status.ExitStatus())
	}
	// Go's runtime would ignore most signals, or print its stacks, so a shell takes this one.
	script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", status.Signal(), 128+status.Signal())
	_ = syscall.Exec(shell, []string{shell, "-c", script}, nil)
	os.Exit(128 + int(status.Signal()))
}
