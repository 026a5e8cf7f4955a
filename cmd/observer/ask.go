package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

func (p *process) canAsk() bool {
	file, ok := p.stdin.(*os.File)
	if ok {
		_, ok = terminal(file)
	}
	return ok
}

// confirm fails unless the user answers yes.
func (p *process) confirm(ctx context.Context, question string) error {
	fmt.Fprint(p.stderr, question+" [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(p.stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("cancelled; nothing was changed")
		}
		return nil
	}
}
