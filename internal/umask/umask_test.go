//go:build unix

package umask

import (
	"os/exec"
	"testing"
	"time"
)

func TestAProgramGetsTheUsualMaskAfterUsesThatOverlap(t *testing.T) {
	defer set(set(0o022))
	requireMask := func(want string) {
		t.Helper()
		if got, err := exec.Command("sh", "-c", "umask").Output(); string(got) != want+"\n" {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
	first, second := Private(), Private()
	first()
	requireMask("0077")
	time.AfterFunc(20*time.Millisecond, second)
	defer Usual()()
	requireMask("0022")
}
