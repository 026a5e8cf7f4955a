//go:build !linux

package wrap

import "syscall"

// tiedToParent returns nothing, since only Linux can have a process die with its parent.
func tiedToParent() *syscall.SysProcAttr { return nil }
