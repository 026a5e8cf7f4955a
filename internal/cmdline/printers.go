package cmdline

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Printers returns the commands whose output, as they print it, is all that a line
// prints. It returns none for a line with a pipe, a loop or the like. Their Dir is not set.
func Printers(line string) []Command {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var commands []Command
	isPlain := true
	syntax.Walk(script, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.File, *syntax.Stmt, *syntax.Subshell, *syntax.TimeClause:
			return true
		case *syntax.BinaryCmd:
			isPlain = isPlain && (node.Op == syntax.AndStmt || node.Op == syntax.OrStmt)
			return true
		case *syntax.CallExpr:
			if args := spell(line, node.Args); len(args) > 0 && !slices.Contains([]string{"cd", "source", "."}, args[0]) {
				commands = append(commands, Command{Words: unwrapped(args)})
			}
		case *syntax.DeclClause:
			isPlain = isPlain && len(node.Args) > 0
		case *syntax.Redirect:
		default:
			isPlain = false
		}
		return false
	})
	if !isPlain {
		return nil
	}
	return commands
}

// PrintersOf is [Printers] for a program and its arguments, which may be a shell with a line.
func PrintersOf(args []string) []Command {
	args = unwrapped(args)
	if len(args) == 3 && slices.Contains([]string{"bash", "zsh"}, usualName(args[0])) && (args[1] == "-c" || args[1] == "-lc") {
		return Printers(args[2])
	}
	return []Command{{Words: args}}
}

// unwrapped returns args less any timeout or env, which only run the rest.
func unwrapped(args []string) []string {
	switch {
	case len(args) > 2 && args[0] == "timeout" && !IsFlag(args[1]):
		return unwrapped(args[2:])
	case len(args) > 1 && args[0] == "env" && !IsFlag(args[1]):
		return unwrapped(args[1:])
	}
	return args
}

// unfiltered returns args less any `observer run`.
func unfiltered(args []string) []string {
	if len(args) < 3 || usualName(strings.Trim(args[0], `'"`)) != "observer" || args[1] != "run" {
		return args
	}
	rest := args[2:]
	for len(rest) > 1 && IsFlag(rest[0]) {
		if rest[0] == "--home" || rest[0] == "--config" {
			rest = rest[1:]
		}
		rest = rest[1:]
	}
	return rest
}
