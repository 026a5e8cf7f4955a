package scrub

import "strings"

const (
	dashes = "-----"
	// minKeyLine is the shortest run of base64 that passes for a full line of a key.
	minKeyLine = 40
	// maxKeyGap is the most that may lie between two such lines: headers, line
	// numbers, diff marks, escapes, quotes.
	maxKeyGap = 200
)

// matchPrivateKey matches a PEM, OpenSSH or PGP private key from either of its
// armor lines, since output is often cut off at one end. Armor with no key next
// to it, as in a parser's source, does not match.
func matchPrivateKey(s string, trigger span) span {
	rest := strings.TrimPrefix(s[trigger.end:], " BLOCK")
	label := (upper | digit | blank).skipBack(s, trigger.start)
	if !strings.HasPrefix(rest, dashes) || !strings.HasSuffix(s[:label], dashes) {
		return span{}
	}
	armor := span{label - len(dashes), len(s) - len(rest) + len(dashes)}
	if strings.HasPrefix(s[label:], "BEGIN") {
		return keyAfter(s, armor)
	}
	return keyBefore(s, armor)
}

// keyAfter matches the key that header opens, with its footer if it has one.
func keyAfter(s string, header span) span {
	end := header.end
	for i := end; i < len(s) && i-end <= maxKeyGap; i++ {
		if strings.HasPrefix(s[i:], dashes+"END ") {
			if end == header.end && !isShortKey(s[end:i]) {
				return span{}
			}
			return span{header.start, hyphen.skip(s, (upper|digit|blank).skip(s, i+len(dashes)))}
		}
		if run := base64Chars.skip(s, i); run-i >= minKeyLine {
			end, i = run, run-1
		}
	}
	// With no footer, the key was cut off, perhaps in the middle of a line.
	start := (lineBreak | blank | backslash).skip(s, end)
	if last := s[start:base64Chars.skip(s, start)]; last != "" && (end > header.end || isShortKey(last) && upper.occursIn(last)) {
		end = start + len(last)
	}
	if end == header.end {
		return span{}
	}
	return span{header.start, end}
}

// keyBefore matches the key that footer closes.
func keyBefore(s string, footer span) span {
	start := footer.start
	for i := start; i > 0 && start-i <= maxKeyGap && !strings.HasSuffix(s[:i], dashes); i-- {
		if run := base64Chars.skipBack(s, i); i-run >= minKeyLine || run == 0 && i > 0 && isShortKey(s[:i]) {
			start, i = run, run+1
		}
	}
	if start == footer.start {
		return span{}
	}
	return span{start, footer.end}
}

// isShortKey reports whether body, though it has no full line, is base64 rather
// than code or a placeholder.
func isShortKey(body string) bool {
	return (base64Chars | dot | blank | lineBreak | backslash).covers(body) && longestRun(body, base64Chars) >= 8
}
