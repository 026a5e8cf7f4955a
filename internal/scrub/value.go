package scrub

import (
	"slices"
	"strings"
)

// operatorAt parses the assignment operator after a name that ends at i, and
// returns it with the start of the value. Without one, op is "" and value is past
// any closing quote and blanks.
func operatorAt(s string, i int) (op string, value int) {
	if closer := quoteAt(s, i); closer != "" {
		if i += len(closer); strings.HasPrefix(s[i:], "]") {
			i++
		}
	}
	i = blank.skip(s, i)
	if i == len(s) || s[i] != ':' && s[i] != '=' {
		return "", i
	}
	switch op = s[i:min(len(s), i+2)]; op {
	case "==", "::", "=~":
		return "", i
	case ":=", "=>":
	default:
		op = op[:1]
	}
	if op == "=" && !blank.at(s, i-1) && !quote.at(s, blank.skip(s, i+1)) {
		return op, i + 1 // in "NAME= command" the value is empty
	}
	return op, blank.skip(s, i+len(op))
}

// quoteAt returns the quote at i, with the backslashes that escape it when the
// text is itself inside a string, or "".
func quoteAt(s string, i int) string {
	if end := backslash.skip(near(s, i), i); quote.at(s, end) {
		return s[i : end+1]
	}
	return ""
}

// closingQuote returns the end of the string whose contents start at i: its
// closing quote, or else the end of the line.
func closingQuote(s string, i int, opener string) int {
	for ; i < len(s) && !lineBreak.at(s, i) && !strings.HasPrefix(s[i:], opener); i++ {
		if backslash.at(s, i) && (quote|backslash).at(s, i+1) {
			i++
		}
	}
	return i
}

// isReference reports whether value starts with a stand-in for a secret: a
// variable, a template, a format verb or a mask. An empty value is one too.
func isReference(value string) bool {
	if value == "" || strings.HasPrefix(value, redacted) {
		return true
	}
	name := value[1:identChars.skip(value, 1)]
	switch value[0] {
	case '$':
		// $2b$... and $ecr3t are values.
		return name == "" || !digit.occursIn(name) || !lower.occursIn(name)
	case '%':
		return len(name) <= 1 || strings.HasPrefix(value[1+len(name):], "%") && !digit.at(name, 0)
	case '{', '<':
		return true
	}
	return strings.HasPrefix(value, "***") || strings.HasPrefix(value, "...") || strings.HasPrefix(value, "#{")
}

// isKeyword reports whether value is a constant or a type in a common language.
func isKeyword(value string) bool {
	return isOneOf(value, "true", "false", "null", "nil", "none", "undefined", "yes", "no", "required", "optional",
		"string", "str", "bytes", "int", "bool", "boolean", "number", "any", "text", "await", "new", "inherit")
}

// isExpression reports whether value, which rest follows, is a call, an index,
// a composite literal or a pointer.
func isExpression(value, rest string) bool {
	operand := strings.TrimLeft(value, "&*!-")
	if operand == "" || strings.IndexByte("([", operand[0]) >= 0 {
		return true
	}
	end := (identChars | dot).skip(operand, 0)
	if end == len(operand) {
		return len(operand) < len(value) && !digit.occursIn(operand)
	}
	after := operand[end:]
	if strings.HasPrefix(after, "::") || strings.HasPrefix(after, "->") || strings.HasPrefix(after, "?.") {
		return true
	}
	// A bracket inside a random password is rarely closed.
	kind := strings.IndexByte("([{<", after[0])
	return kind >= 0 && (len(after) == 1 || strings.IndexByte(after, ")]}>"[kind]) >= 0 || strings.IndexByte(rest, ")]}>"[kind]) >= 0)
}

// isSelector reports whether value is like cfg.Auth.Token.
func isSelector(value string) bool {
	const longestField = 24
	return dot.occursIn(value) && (identChars | dot).covers(value) && !digit.at(value, 0) &&
		(!digit.occursIn(value) || longestRun(value, alnum) <= longestField && longestRun(value, digit) <= 3)
}

// isGenerated reports whether value is encoded random bytes. Those, unlike a
// name such as Sha256WithRSA, keep switching between cases and digits.
func isGenerated(value string) bool {
	if !looksRandom(value) || isPath(value) || isSelector(value) || blank.occursIn(value) || strings.ContainsAny(value, ":@(") {
		return false
	}
	switches := 0
	for i := 1; i < len(value); i++ {
		if classOf[value[i]] != classOf[value[i-1]] {
			switches++
		}
	}
	return switches*5 >= len(value)*2
}

// isHexConstant reports whether value is a hexadecimal number of at most 64 bits.
func isHexConstant(value string) bool {
	digits, ok := strings.CutPrefix(strings.TrimPrefix(value, "-"), "0x")
	return ok && len(digits) <= 16
}

// isLabel reports whether value is a link, a color or a token's type.
func isLabel(value string) bool {
	return strings.HasPrefix(value, "https://") || value[0] == '#' && len(value) == len("#rrggbb") || strings.EqualFold(value, "bearer")
}

func isPath(value string) bool {
	return strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") ||
		strings.HasPrefix(value, "/") && (lower|digit).skip(value, 1) > 3 && longestRun(value, alnum) < 16
}

// isConcatenation reports whether s is like +name+ after a closing quote.
func isConcatenation(s string) bool {
	end := (identChars | dot).skip(near(s, 0), 1)
	return s[0] == '+' && (end == len(s) && end < 16 || end < len(s) && end < 32 && strings.IndexByte("+ ),(;\n", s[end]) >= 0)
}

// mentionsSecret reports whether name is that of a variable or type holding one.
func mentionsSecret(name string) bool {
	if !(upper | underscore).occursIn(name) {
		return isOneOf(name, "password", "passwd", "pass", "passphrase", "pwd", "pw", "token", "key")
	}
	return containsAny(name, "pass", "Pass", "PASS", "oken", "TOKEN", "ecret", "SECRET", "key", "Key", "KEY")
}

// startsPair reports whether name= starts at i.
func startsPair(s string, i int) bool {
	end := dottedChars.skip(s, i)
	return end > i && strings.HasPrefix(s[end:], "=")
}

// endsWord reports whether rest, the text after a value, starts with no punctuation of code.
func endsWord(rest string) bool {
	return rest == "" || wordBreaks.at(rest, 0) || rest[0] == '&' || rest[0] == ';' && nameChars.at(rest, 1)
}

// endsLine reports whether rest has nothing but a comment before its line ends.
func endsLine(rest string) bool {
	i := blank.skip(rest, 0)
	return i == len(rest) || lineBreak.at(rest, i) || rest[i] == '#'
}

// isOneOf reports whether word is among words, ignoring case.
func isOneOf(word string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}
