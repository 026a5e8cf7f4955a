//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"observer/internal/sample"
)

// requireRefusal requires exit code 1, and a message with all of these parts.
func requireRefusal(t *testing.T, cmd *exec.Cmd, parts ...string) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(out), part) }) {
		t.Errorf("%v ended with %v, and said %q; want %q", cmd.Args, err, out, parts)
	}
}

// withRoomFor returns a command whose files cannot grow past a size, which is a full disk to it.
func (h history) withRoomFor(t *testing.T, kilobytes int, args ...string) *exec.Cmd {
	observer, err := exec.LookPath("observer")
	must(t, err)
	return h.command("bash", append([]string{"-c", fmt.Sprintf(`trap "" XFSZ; ulimit -f %d; exec "$@"`, kilobytes), "bash", observer}, args...)...)
}

func TestFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	h := newHistory(t, sample.Options{Seed: 8, Bytes: 16e6})
	growTo := h.rewind(t)
	for step, kilobytes := range []int{0, 20, 300, 1000} {
		growTo(float64(step+1) / 4)
		requireRefusal(t, h.withRoomFor(t, kilobytes, "scan", "--force"), h.store(), "Make room")
		h.mustRun(t, "scan")
	}
	h.remove(t, ".claude", ".codex")
	prune := h.withRoomFor(t, 300, "prune")
	prune.Env = append(prune.Env, "OBSERVER_OBSERVER_RETENTION_TEXT_DAYS=30")
	requireRefusal(t, prune, h.store(), "Make room")
	requireRefusal(t, h.withRoomFor(t, 300, "backup", "copy.duckdb"), "copy.duckdb", "too large")
	requireRefusal(t, h.withRoomFor(t, 20, "export", "xlsx", "--out", "book.xlsx"), "too large")
	if left, _ := os.ReadDir(h.home); len(left) != 1 {
		t.Errorf("beside the store's folder, there is %v", left)
	}
	h.requireTotals(t)
	h.requireCounts(t)
}

// unprivileged takes away root's right to ignore a file's mode.
func unprivileged(cmd *exec.Cmd) *exec.Cmd {
	if os.Geteuid() == 0 {
		asUser := []syscall.SysProcIDMap{{ContainerID: 1000, HostID: 0, Size: 1}}
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: asUser, GidMappings: asUser}
	}
	return cmd
}

func TestReadOnlyFolderCanBeReadAndLosesNothing(t *testing.T) {
	t.Parallel()
	h := newHistory(t, sample.Options{Seed: 9, Bytes: 4e6})
	growTo := h.rewind(t)
	growTo(0.5)
	stored := h.mustRun(t, "cost", "--json")
	growTo(1)

	folder := filepath.Dir(h.store())
	must(t, exec.Command("chmod", "-R", "a-w", folder).Run())
	requireRefusal(t, unprivileged(h.command("observer", "cost")), folder, "writable")
	if out, err := unprivileged(h.command("observer", "cost", "--json", "--no-scan")).CombinedOutput(); err != nil || !bytes.Equal(out, stored) {
		t.Errorf("with --no-scan, got %v: %s", err, out)
	}
	must(t, exec.Command("chmod", "-R", "u+w", folder).Run())
	h.requireTotals(t)
	h.requireCounts(t)
}

func TestCorruptStoreIsLeftAsItIs(t *testing.T) {
	const blockBytes, headerBytes = 64 << 10, 12 << 10
	for name, damage := range map[string]func(store []byte) []byte{
		"header": func(store []byte) []byte { return append(make([]byte, 100), store[100:]...) },
		"cut":    func(store []byte) []byte { return store[:len(store)/2] },
		"text": func(store []byte) []byte {
			return bytes.ReplaceAll(store, []byte("Find out why"), []byte("Find out how"))
		},
		"blocks": func(store []byte) []byte {
			random := rand.New(rand.NewPCG(1, 2))
			for at := headerBytes + len(store)/blockBytes/4*blockBytes; at < len(store)*3/4; at += blockBytes {
				store[at+random.IntN(blockBytes)] ^= 1
			}
			return store
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, sample.Options{Seed: 10, Bytes: 4e6})
			h.requireTotals(t)
			store, err := os.ReadFile(h.store())
			must(t, err)
			store = damage(store)
			must(t, os.WriteFile(h.store(), store, 0o600))

			lines := []string{"search why", "prune", "backup copy.duckdb", "doctor"}
			if name != "text" { // which only those that read it can notice
				lines = append(lines, "scan --force", "backfill --all", "export xlsx")
			}
			for _, line := range lines {
				cmd := h.command("observer", strings.Fields(line)...)
				cmd.Env = append(cmd.Env, "OBSERVER_OBSERVER_RETENTION_TEXT_DAYS=30")
				requireRefusal(t, cmd, "observer.duckdb", "backup", "aside")
				if now, _ := os.ReadFile(h.store()); !bytes.Equal(now, store) {
					t.Fatalf("%s changed the store", line)
				}
			}
			must(t, os.Rename(h.store(), h.store()+".damaged"))
			h.requireTotals(t)
		})
	}
}
