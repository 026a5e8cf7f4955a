package wrap

import (
	"fmt"
	"io"
	"os"
	"os/signal"
)

// Exec runs c and exits with its code. It returns only if c cannot start.
func (c Command) Exec() error {
	catchSignals()
	process, err := c.start(&os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		return fmt.Errorf("%s: %w", c.args[0], err)
	}
	state, err := process.Wait()
	if err == nil {
		os.Exit(state.ExitCode())
	}
	return err
}

func (c Command) start(attr *os.ProcAttr) (*os.Process, error) {
	return os.StartProcess(c.path, c.args, attr)
}

// catchSignals lets this process outlive a Ctrl-C, which the command gets too.
func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	return signals
}

// forward has nothing to do, since a console signals every process on it.
func forward(<-chan os.Signal, *os.Process, bool) {}

// drain has nothing to do, since a pipe here has no deadline, and is read to its end.
func drain(io.Writer, *os.File) (isOpen bool) { return false }

// Exit ends this process with the command's code.
func (e *Ending) Exit() { os.Exit(e.ExitCode()) }
