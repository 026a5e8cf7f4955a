//go:build unix

package umask

import "syscall"

func set(mask int) (previous int) { return syscall.Umask(mask) }
