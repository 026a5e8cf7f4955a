//go:build unix

package background

import "syscall"

// detached keeps a process out of reach of signals to its parent's group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
