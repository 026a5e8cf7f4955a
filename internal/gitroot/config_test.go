package gitroot

import (
	"strings"
	"testing"
)

// FuzzConfigValue checks that a value comes back from the quotes that git puts around it.
func FuzzConfigValue(f *testing.F) {
	f.Add(`C:\work\a "b" #1;`, `" \`)
	f.Fuzz(func(t *testing.T, value, comment string) {
		raw := ` "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `" ;` + comment
		if got := configValue(raw); got != strings.TrimSpace(value) {
			t.Fatalf("%q gives %q", raw, got)
		}
	})
}
