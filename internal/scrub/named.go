package scrub

import "strings"

// A sensitivity is how surely a name marks its value as secret.
type sensitivity int

const (
	ambiguous  sensitivity = iota // only if the value looks generated
	credential                    // unless the value is short or has spaces
	password                      // whatever the value
)

// named returns the rule for values assigned to a name that contains word, in
// any syntax: NAME=value, "name": "value", name: value, --name value, <name>value.
func named(word string, level sensitivity) rule {
	return rule{word, func(s string, trigger span) span {
		a, ok := assignmentAt(s, trigger)
		if !ok {
			return span{}
		}
		a.level = a.adjust(level, s[trigger.start:trigger.end], s[trigger.end:a.name.end])
		if opener := quoteAt(s, a.value); opener != "" {
			return a.quotedSecret(opener)
		}
		return a.bareSecret()
	}}
}

// An assignment is a name and the start of the value that s gives it.
type assignment struct {
	s     string
	name  span
	op    string // as from operatorAt; " " after a flag; ">" after a tag
	value int
	level sensitivity
}

// assignmentAt parses the assignment to the name that contains word.
func assignmentAt(s string, word span) (assignment, bool) {
	end := nameChars.skip(near(s, word.end), word.end)
	op, value := operatorAt(s, end)
	if op == "" && value == end && !strings.HasPrefix(s[end:], ">") {
		return assignment{}, false
	}
	start := nameChars.skipBack(s, word.start)
	switch {
	case op == ":":
		op, value = skipAnnotation(s, value)
	case op != "":
	case strings.HasPrefix(s[start:], "--") && blank.at(s, end):
		op = " "
	case strings.HasSuffix(s[:start], "<") && strings.HasPrefix(s[end:], ">"):
		op, value = ">", end+1
	default:
		return assignment{}, false
	}
	return assignment{s: s, name: span{start, end}, op: op, value: value}, true
}

// skipAnnotation returns the operator and value that follow a colon, passing
// over the type in `name: str = "value"`.
func skipAnnotation(s string, i int) (op string, value int) {
	end := letters.skip(near(s, i), i)
	if op, value := operatorAt(s, end); op == "=" && isKeyword(s[i:end]) {
		return op, value
	}
	return ":", i
}

// adjust weighs the rest of the name. What counts is its last word: max_tokens
// and password_file hold no secret, but secret_key and PASSWORD_PROD do.
func (a *assignment) adjust(level sensitivity, word, suffix string) sensitivity {
	name := a.s[a.name.start:a.name.end]
	if name == "PWD" || name == "OLDPWD" || isOneOf(name, "first_pass", "second_pass", "render_pass", "--no-password") {
		return ambiguous
	}
	if word == "_KEY" && suffix == "" && a.isShellStyle() && !containsAny(name, "PUBLIC", "CACHE", "PRIMARY", "PARTITION", "SORT", "FOREIGN") {
		return credential
	}
	if isOneOf(strings.Trim(suffix, "_-0123456789"), "", "key", "key_base", "value", "prod", "production", "staging", "dev", "test") {
		return level
	}
	return ambiguous
}

// isShellStyle reports whether an unquoted value is a literal, as it is in an
// environment, a flag, a query or a connection string, rather than an expression.
func (a *assignment) isShellStyle() bool {
	s, name := a.s, a.name
	if a.op == " " || a.op == ">" {
		return true
	}
	if a.op != "=" || a.value != name.end+1 {
		return false
	}
	return !lower.occursIn(s[name.start:name.end]) || hyphen.at(s, name.start) || !nameChars.at(s, name.start) ||
		name.start > 0 && strings.IndexByte("?&;", s[name.start-1]) >= 0
}

func (a *assignment) quotedSecret(opener string) span {
	start := a.value + len(opener)
	// In print("Password: ", x) the quote ends a string rather than starting one.
	if start == len(a.s) || strings.IndexByte(" \t\r\n,;)]}", a.s[start]) >= 0 || isConcatenation(a.s[start:]) {
		return span{}
	}
	sample := a.s[start:closingQuote(near(a.s, start), start, opener)]
	if !a.admits(sample) {
		return span{}
	}
	return span{start, closingQuote(a.s, start, opener)}
}

func (a *assignment) bareSecret() span {
	window := near(a.s, a.value)
	end := a.bareEnd(window)
	sample := a.s[a.value:end]
	if !a.admits(sample) || !a.isLiteral(sample, window[end:]) {
		return span{}
	}
	return span{a.value, a.bareEnd(a.s)}
}

// bareEnd returns the end of the unquoted value within s, a prefix of a.s.
// Passwords contain punctuation, so it counts only where a value could end.
func (a *assignment) bareEnd(s string) int {
	end := a.value
	for ; end < len(s) && !wordBreaks.at(s, end); end++ {
		if strings.HasPrefix(s[end:], "</") || strings.IndexByte("&;,", s[end]) >= 0 && startsPair(s, end+1) {
			break
		}
	}
	return a.value + len(strings.TrimRight(s[a.value:end], ",;:&)]}"))
}

// admits reports whether value could be a secret of the name's sensitivity.
func (a *assignment) admits(value string) bool {
	const minCredential, minGenerated = 6, 16
	switch {
	case isReference(value) || isKeyword(value) || strings.HasPrefix(value, dashes):
		return false
	case a.level == ambiguous:
		return len(value) >= minGenerated && isGenerated(value)
	case a.level == credential:
		return len(value) >= minCredential && !blank.occursIn(value) && !isPath(value) && !isLabel(value)
	}
	return true
}

// isLiteral reports whether an unquoted value, which rest follows, is data
// rather than source code or prose.
func (a *assignment) isLiteral(value, rest string) bool {
	const minWord = 6
	switch {
	case a.op == ":=" || a.op == "=>" || isExpression(value, rest):
		return false
	case a.op == " ":
		return !hyphen.at(value, 0) && !isOneOf(strings.TrimRight(value, ".:"), proseAfterFlag...)
	case a.op == ">":
		return strings.HasPrefix(rest, "</")
	case a.isShellStyle():
		return true
	case isSelector(value) || !alnum.occursIn(value) || isHexConstant(value):
		return false
	case !(letters | underscore).covers(value):
		return len(value) >= minWord || a.op == "=" && a.value == a.name.end+1 && endsWord(rest)
	case len(value) >= 32 && letters.covers(value):
		return true
	}
	// A plain word is a variable, a type or prose, except in name=word and in a
	// line of YAML or INI.
	if !endsWord(rest) || mentionsSecret(value) {
		return false
	}
	if a.op == "=" && a.value == a.name.end+1 {
		return true
	}
	isWholeLine := endsLine(rest) && (blank | hyphen).covers(lineBefore(a.s, dottedChars.skipBack(a.s, a.name.start)))
	return isWholeLine && (a.op == ":" && !upper.at(value, 0) || a.level == password && len(value) >= 8 && lower.covers(value))
}

// proseAfterFlag are the words that follow a flag's name in documentation.
var proseAfterFlag = []string{
	"flag", "flags", "option", "options", "argument", "parameter", "value", "instead", "requires",
	"is", "to", "or", "and", "the", "if", "for", "in", "on", "with", "can", "must",
}
