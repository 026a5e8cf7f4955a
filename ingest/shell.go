package ingest

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"observer/ingest/event"
)

// maxReadCommandBytes spares the shell parser scripts, which are never plain reads.
const maxReadCommandBytes = 1024

// ShellOperation returns the operation of a command line run in folder, which
// may be empty for the working folder. A command that only prints all or part
// of one file, as agents without a read tool do it, is a read.
func ShellOperation(command, folder string) event.Operation {
	if op, ok := shellRead(command, folder); ok {
		op.Detail = command
		return op
	}
	return event.Operation{Kind: event.Command, Target: command, Detail: folder}
}

func shellRead(command, folder string) (event.Operation, bool) {
	program, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	if len(command) > maxReadCommandBytes || !slices.Contains([]string{"cat", "sed", "nl", "head", "cd"}, program) {
		return event.Operation{}, false
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(script.Stmts) != 1 {
		return event.Operation{}, false
	}
	stmt := script.Stmts[0]
	if first, second, ok := joinedBy(stmt, syntax.AndStmt); ok {
		cd := literalWords(first)
		if len(cd) != 2 || cd[0] != "cd" {
			return event.Operation{}, false
		}
		folder, stmt = JoinPath(folder, cd[1]), second
	}
	op, ok := printed(literalWords(stmt))
	if first, second, piped := joinedBy(stmt, syntax.Pipe); piped {
		whole, wholeOK := printed(literalWords(first))
		op, ok = printed(literalWords(second))
		ok = ok && wholeOK && op.Target == "" && whole.FirstLine == 0 && whole.LastLine == 0
		op.Target = whole.Target
	}
	op.Target = JoinPath(folder, op.Target)
	return op, ok && op.Target != ""
}

func joinedBy(stmt *syntax.Stmt, operator syntax.BinCmdOperator) (first, second *syntax.Stmt, ok bool) {
	if binary, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && binary.Op == operator {
		return binary.X, binary.Y, true
	}
	return nil, nil, false
}

// literalWords returns the words of a simple command, or nil if the shell would
// expand or redirect anything.
func literalWords(stmt *syntax.Stmt) []string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(stmt.Redirs) > 0 || len(call.Assigns) > 0 {
		return nil
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		for _, part := range arg.Parts {
			text, ok := literalPart(part)
			if !ok {
				return nil
			}
			words[i] += text
		}
	}
	return words
}

func literalPart(part syntax.WordPart) (string, bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsAny(part.Value, `*?[{\`)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if lit, ok := part.Parts[0].(*syntax.Lit); ok {
				return lit.Value, true
			}
		}
	}
	return "", false
}

// printed returns the read that a cat, nl, head or sed -n makes. Its target is
// empty when it reads standard input.
func printed(words []string) (event.Operation, bool) {
	if len(words) == 0 {
		return event.Operation{}, false
	}
	var first, count int64
	args, ok := words[1:], true
	switch words[0] {
	case "cat", "nl":
		args = slices.DeleteFunc(args, isFlag)
	case "head":
		count, args = headCount(args)
		ok = count > 0
	case "sed":
		if ok = len(args) >= 2 && args[0] == "-n"; ok {
			first, count, ok = sedRange(args[1])
			args = args[2:]
		}
	default:
		ok = false
	}
	if !ok || len(args) > 1 || slices.ContainsFunc(args, isFlag) {
		return event.Operation{}, false
	}
	return ReadOperation(strings.Join(args, ""), first, count), true
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// headCount takes -n 5, -n5 or -5 off args. The count is 0 for any other flag.
func headCount(args []string) (count int64, rest []string) {
	if len(args) == 0 || !isFlag(args[0]) {
		return 10, args
	}
	number := strings.TrimPrefix(args[0][1:], "n")
	if rest = args[1:]; number == "" && len(rest) > 0 {
		number, rest = rest[0], rest[1:]
	}
	count, _ = strconv.ParseInt(number, 10, 32)
	return count, rest
}

// sedRange parses the scripts 5p, 5,20p and 5,$p.
func sedRange(script string) (first, count int64, ok bool) {
	lines, prints := strings.CutSuffix(script, "p")
	from, to, isRange := strings.Cut(lines, ",")
	if !isRange {
		to = from
	}
	first, err := strconv.ParseInt(from, 10, 32)
	if err != nil || to == "$" {
		return first, 0, err == nil && prints
	}
	last, err := strconv.ParseInt(to, 10, 32)
	return first, last - first + 1, err == nil && prints && last >= first
}
