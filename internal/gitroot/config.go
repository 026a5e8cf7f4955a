package gitroot

import "strings"

// config returns the first value of key in a section such as `remote "origin"`,
// or "". It does not follow includes.
func (g gitDir) config(section, key string) string {
	inSection := false
	for line := range strings.Lines(g.read("config")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inSection = strings.EqualFold(header, section)
		}
		name, value, _ := strings.Cut(line, "=")
		if inSection && strings.EqualFold(strings.TrimSpace(name), key) {
			return configValue(value)
		}
	}
	return ""
}

// configValue strips a value of its quotes, escapes and trailing comment.
func configValue(raw string) string {
	var value []byte
	quoted := false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(raw):
			i++
			value = append(value, raw[i])
		case (c == '#' || c == ';') && !quoted:
			i = len(raw)
		default:
			value = append(value, c)
		}
	}
	return strings.TrimSpace(string(value))
}
