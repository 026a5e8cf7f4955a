package wrap

import "syscall"

// tiedToParent has the command killed when this process is, which cannot be forwarded.
func tiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
