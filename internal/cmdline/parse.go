// Package cmdline tells what a logged shell line ran, and what for.
// It goes by spelling alone: it runs nothing and never looks at the disk.
package cmdline

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Command is one program with its arguments.
type Command struct {
	// Dir is where the line had moved to with cd, or "." if nowhere.
	Dir string

	// Words are as the shell reads them, less needless quotes. They begin with what
	// the line set up for the program: assignments, and "source FILE &&".
	Words []string
}

func (c Command) String() string {
	text := strings.Join(c.Words, " ")
	if c.Dir == "." {
		return text
	}
	return "cd " + c.Dir + " && " + text
}

// A Call is a command as part of a line.
type Call struct {
	Command

	// Masked is set if the line can succeed although the command fails, as in "make | tail".
	Masked bool
}

// Parse returns the commands that do a line's work, in order. It leaves out those
// that only look around or move files, and the insides of loops and conditions.
func Parse(line string) []Call {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	w := walker{line: line, dir: "."}
	w.list(script.Stmts, false)
	return w.calls
}

// A walker follows a line as the shell would.
type walker struct {
	line  string
	dir   string
	setup []string
	calls []Call
}

func (w *walker) list(stmts []*syntax.Stmt, masked bool) {
	for i, stmt := range stmts {
		w.statement(stmt, masked || i < len(stmts)-1)
	}
}

func (w *walker) statement(stmt *syntax.Stmt, masked bool) {
	if stmt == nil {
		return
	}
	masked = masked || stmt.Negated || stmt.Background
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		w.statement(cmd.X, masked || cmd.Op != syntax.AndStmt)
		if cmd.Op == syntax.AndStmt { // what follows a pipe is a filter, and what follows || may not have run
			w.statement(cmd.Y, masked)
		}
	case *syntax.Subshell:
		dir, setup := w.dir, w.setup
		w.list(cmd.Stmts, masked)
		w.dir, w.setup = dir, setup
	case *syntax.TimeClause:
		w.statement(cmd.Stmt, masked)
	case *syntax.DeclClause:
		if cmd.Variant.Value == "export" {
			w.setup = slices.Concat(w.setup, spell(w.line, cmd.Args))
		}
	case *syntax.CallExpr:
		w.call(spell(w.line, cmd.Assigns), spell(w.line, cmd.Args), masked)
	}
}

func (w *walker) call(assignments, args []string, masked bool) {
	args = unwrapped(unfiltered(unwrapped(args)))
	switch {
	case len(args) == 0 || isChore(args):
	case args[0] == "cd" || args[0] == "pushd":
		w.move(args[1:])
	case len(args) == 2 && (args[0] == "source" || args[0] == "."):
		w.setup = slices.Concat(w.setup, []string{"source", args[1], "&&"})
	default:
		w.calls = append(w.calls, Call{Command{w.dir, slices.Concat(w.setup, assignments, args)}, masked})
	}
}

func (w *walker) move(args []string) {
	to := "~" // stands for any folder that the line does not spell out
	if len(args) == 1 && !IsFlag(args[0]) && !strings.ContainsAny(args[0], "$`") {
		to = strings.ReplaceAll(strings.Trim(args[0], `'"`), `\`, "/")
	}
	if !IsRooted(to) {
		to = path.Join(w.dir, to)
	}
	w.dir = path.Clean(to)
}

// IsRooted reports whether a path with forward slashes, from any system, means
// the same in every working folder.
func IsRooted(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") || len(name) > 1 && name[1] == ':'
}

// IsFlag reports whether a word is an option.
func IsFlag(word string) bool { return strings.HasPrefix(word, "-") }

// spell returns the text of each node, without quotes that change nothing.
func spell[N syntax.Node](line string, nodes []N) []string {
	words := make([]string, len(nodes))
	for i, node := range nodes {
		words[i] = line[node.Pos().Offset():node.End().Offset()]
		if bare := strings.Trim(words[i], `'"`); bare != "" && !strings.ContainsAny(bare, " \t\n\\'\"`$&|;<>()*?[]{}#~!") {
			words[i] = bare
		}
	}
	return words
}

var (
	chores = strings.Fields(`ls pwd cat head tail wc grep rg find fd tree which type command file stat du df echo printf
		sed awk nl sort uniq cut tr jq diff test [ true false sleep date ps pgrep lsof env set exit popd
		mkdir cp mv rm touch chmod ln tee`)
	gitChores = strings.Fields("status diff log show blame branch grep ls-files rev-parse add")
)

// isChore reports whether a command is the same in any project, and so says nothing of this one.
func isChore(args []string) bool {
	if args[0] == "git" {
		return slices.ContainsFunc(args[1:min(4, len(args))], func(word string) bool { return slices.Contains(gitChores, word) })
	}
	return slices.Contains(chores, args[0]) || len(args) == 2 && (args[1] == "--version" || args[1] == "--help")
}
