package proxy

import (
	"log/slog"
	"runtime/debug"
)

// survives runs work that no request depends on, and reports whether it ended without
// a panic. Much of that runs on the transport's goroutines, where a panic would end the
// process, and so every stream.
func survives(log *slog.Logger, work func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("a fault in observer; the request goes on as it came, but may not be recorded", "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	work()
	return true
}
