package scrub

import "strings"

// matchURLPassword matches the password in scheme://user:password@host, or a
// token that stands in for both.
func matchURLPassword(s string, trigger span) span {
	const minToken = 20
	window := s[:min(len(s), trigger.end+reach)]
	colon, at := -1, -1
scan:
	for i := trigger.end; i < len(window) && !wordBreaks.at(s, i); i++ {
		switch s[i] {
		case ':':
			if strings.HasPrefix(s[i:], "://") {
				break scan
			}
			if colon < 0 {
				colon = i
			}
		case '@':
			at = i
		case '/', '?', '#', ',':
			// These end the host, unless someone left them unescaped in a password.
			if at >= 0 || colon < 0 || s[trigger.end] == '[' || isPort(s[colon+1:i]) {
				break scan
			}
		}
	}
	switch {
	case 0 <= colon && colon < at && !isReference(s[colon+1:at]):
		if user := s[trigger.end:colon]; len(user) >= minToken && identChars.covers(user) && digit.occursIn(user) {
			return span{trigger.end, at}
		}
		return span{colon + 1, at}
	case at-trigger.end >= minToken && nameChars.covers(s[trigger.end:at]) && digit.occursIn(s[trigger.end:at]):
		return span{trigger.end, at}
	}
	return span{}
}

// isPort reports whether s is a port number or a stand-in for one.
func isPort(s string) bool {
	s = s[:min(len(s), len("65535")+1)]
	return digit.covers(s) || isReference(s)
}

// matchDSNPassword matches the password in the Go MySQL driver's user:password@tcp(host).
func matchDSNPassword(s string, trigger span) span {
	line := lineBefore(s, trigger.start)
	_, password, _ := strings.Cut(line[strings.LastIndexAny(line, " \t\"'`")+1:], ":")
	if isReference(password) {
		return span{}
	}
	return span{trigger.start - len(password), trigger.start}
}

// matchWebhook matches the path of a webhook URL, which is all it takes to post.
func matchWebhook(s string, trigger span) span {
	const minSecret, pathChars = 16, nameChars | base64Signs
	if longestRun(s[trigger.end:pathChars.skip(near(s, trigger.end), trigger.end)], alnum) < minSecret {
		return span{}
	}
	return span{trigger.end, pathChars.skip(s, trigger.end)}
}
