package setup

import (
	"path/filepath"
	"testing"
)

func TestCachesAreToldFromInstalls(t *testing.T) {
	const inPackage = "/node_modules/observer-linux-x64/bin/observer"
	for path, want := range map[string]string{
		"/tmp/go-build42/b001/exe/observer":     "go run",
		"/home/a/.npm/_npx/9f2c" + inPackage:    "npx",
		"/home/a/.cache/pnpm/dlx/k" + inPackage: "pnpm dlx",
		"/tmp/bunx-1000-observer" + inPackage:   "bunx",
		"/home/a/my_npx/lib" + inPackage:        "",
		"/home/a/go/bin/observer":               "",
	} {
		if got := temporaryCopyOf(filepath.FromSlash(path)); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
