package scrub

import "strings"

// flagOf returns a matcher that applies value to flags given to one of commands.
func flagOf(value matcher, commands ...string) matcher {
	return func(s string, trigger span) span {
		if upper.occursIn(s[trigger.start:trigger.end]) || !containsAny(commandBefore(s, trigger.start), commands...) {
			return span{}
		}
		return value(s, trigger)
	}
}

// commandBefore returns the part before i of the shell command that i is in,
// or "" if that runs a container: there -p publishes a port.
func commandBefore(s string, i int) string {
	command := s[max(0, i-maxLookaround):i]
	for j := len(command) - 1; j >= 0; j-- {
		isContinued := strings.HasSuffix(command[:j], `\`)
		if command[j] == '\n' && !isContinued || strings.IndexByte("|;&", command[j]) >= 0 && blank.at(s, i-len(command)+j+1) {
			command = command[j:]
			break
		}
	}
	if containsAny(command, "docker run", "podman run") && !containsAny(command, "curl") {
		return ""
	}
	return command
}

// attachedValue matches the value in -pVALUE.
func attachedValue(s string, flag span) span {
	if quote.at(s, flag.end) && !alnum.at(s, flag.end+1) && wordBreaks.at(s, flag.end+1) {
		return span{} // the quote closes the command
	}
	return argumentAt(s, flag.end)
}

// nextValue matches the value in -p VALUE or -pVALUE.
func nextValue(s string, flag span) span {
	return argumentAt(s, blank.skip(s, flag.end))
}

// userPassword matches the password in -u user:password.
func userPassword(s string, flag span) span {
	start := flag.end
	if strings.HasPrefix(s[start:], "=") {
		start++
	}
	start = blank.skip(s, start)
	opener := quoteAt(s, start)
	window := near(s, start)
	user := min(len(window), start+len(opener))
	colon := strings.IndexByte(s[user:wordBreaks.find(window, user)], ':')
	if colon < 0 {
		return span{}
	}
	password := user + colon + 1
	if opener == "" {
		return argumentAt(s, password)
	}
	if isReference(near(s, password)[password:]) {
		return span{}
	}
	return span{password, closingQuote(s, password, opener)}
}

// argumentAt matches the shell word at i, unless it is a flag or a reference.
func argumentAt(s string, i int) span {
	opener := quoteAt(s, i)
	start := i + len(opener)
	switch {
	case hyphen.at(s, i) || isReference(near(s, start)[start:]):
		return span{}
	case opener != "":
		return span{start, closingQuote(s, start, opener)}
	}
	return span{start, wordBreaks.find(s, start)}
}

// matchSpacedPassword matches the word after "password" in a .netrc entry, and in a
// sentence such as "the password is hunter2" if it mixes letters and digits.
func matchSpacedPassword(s string, trigger span) span {
	start := trigger.end
	if strings.HasPrefix(s[start:], "is ") {
		start += len("is ")
	}
	const minLength = 6
	secret := argumentAt(near(s, start), start)
	word := s[secret.start:max(secret.start, secret.end)]
	inNetrc := endsNetrcEntry(s[max(0, trigger.start-maxLookaround):trigger.start])
	if inNetrc || len(word) >= minLength && digit.occursIn(word) && letters.occursIn(word) && !strings.ContainsAny(word, "[]()") {
		return argumentAt(s, start)
	}
	return span{}
}

// endsNetrcEntry reports whether s ends in "machine HOST login NAME".
func endsNetrcEntry(s string) bool {
	i := strings.LastIndex(s, "machine ")
	if i < 0 {
		return false
	}
	words := strings.Fields(s[i:])
	return len(words) == 4 && words[2] == "login"
}
