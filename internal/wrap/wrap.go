// Package wrap runs a command in this process's stead, so that whoever started it
// can hardly tell the difference: input, signals and the way it ends are the command's.
package wrap

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"time"
)

// A Command is a program that was found, with its arguments.
type Command struct {
	path string
	args []string
}

// Find looks for the program that args begin with, as a shell would.
func Find(args []string) (Command, error) {
	path, err := exec.LookPath(args[0])
	if err != nil && !errors.Is(err, exec.ErrDot) {
		for errors.Unwrap(err) != nil { // each layer repeats the name
			err = errors.Unwrap(err)
		}
		return Command{}, fmt.Errorf("%s: %w", args[0], err)
	}
	return Command{path, args}, nil
}

// ExitCode returns a shell's exit code for a command that err kept from starting.
func ExitCode(err error) int {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return 127
	}
	return 126
}

// Copy runs c until it exits, with its stdout going to out. So does its stderr if that
// would have gone to the same place, which keeps the two in order. When out fails, c
// finds its pipe closed. The error is for a command that could not start.
//
// isAttended says that there is a terminal, which sends its signals to c by itself.
func (c Command) Copy(out io.Writer, isAttended bool) (*Ending, error) {
	pipe, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	files := []*os.File{os.Stdin, input, os.Stderr}
	if sharesOutput() {
		files[2] = input
	}
	signals := catchSignals()
	runtime.LockOSThread() // Linux ties a child to the thread that started it
	process, err := c.start(&os.ProcAttr{Files: files, Sys: tiedToParent()})
	input.Close()
	if err != nil {
		signal.Stop(signals)
		return nil, errors.Join(fmt.Errorf("%s: %w", c.args[0], err), pipe.Close())
	}
	go forward(signals, process, isAttended)

	exited := make(chan *os.ProcessState)
	go func() {
		state, _ := process.Wait() // fails only for a process that is not our child
		// A process that it left running may keep the pipe open.
		_ = pipe.SetReadDeadline(time.Now())
		exited <- state
	}()
	ending := new(Ending)
	if _, err := io.Copy(out, pipe); errors.Is(err, os.ErrDeadlineExceeded) && drain(out, pipe) {
		ending.pipe = pipe
	} else {
		pipe.Close()
	}
	ending.ProcessState = <-exited
	return ending, nil
}

// sharesOutput reports whether stdout and stderr lead to the same place.
func sharesOutput() bool {
	stdout, _ := os.Stdout.Stat()
	stderr, _ := os.Stderr.Stat()
	return os.SameFile(stdout, stderr) // false if either is nil
}

// An Ending is how a command ended.
type Ending struct {
	*os.ProcessState
	pipe *os.File // if a process that the command left running can still write to it
}
