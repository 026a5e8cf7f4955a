package gitroot

import (
	"os"
	"path/filepath"
)

// Checkout returns the top of the working tree, main or linked, that holds folder, or else folder.
func Checkout(folder, home string) (string, error) {
	folder, err := filepath.Abs(folder)
	if _, inRepo := Find(folder, home); err != nil || !inRepo {
		return folder, err
	}
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
	}
	return folder, nil
}
