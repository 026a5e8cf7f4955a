// Package loopback serves HTTP to this machine only.
package loopback

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Listen binds a port of 127.0.0.1. Port 0 is any free one.
func Listen(port uint16) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	if err != nil {
		return nil, fmt.Errorf("cannot use port %d: %w", port, err)
	}
	return listener, nil
}

// Serve answers the requests that pass [Guard] until ctx is done, which also ends
// their contexts. A handler that streams must extend its own write deadline.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	return serve(ctx, listener, Guard(handler))
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:      handler,
		BaseContext:  func(net.Listener) context.Context { return ctx },
		ReadTimeout:  10 * time.Second,
		WriteTimeout: 30 * time.Second,
		IdleTimeout:  2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// Guard refuses requests addressed to any name but this machine's own. A web page
// can point its domain at 127.0.0.1 (DNS rebinding), but cannot choose the Host.
// Any port passes, since a tunnel changes it.
func Guard(next http.Handler) http.Handler {
	return guard(next, "localhost and loopback addresses", IsLocal)
}

func guard(next http.Handler, admitted string, admits func(host string) bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if admits((&url.URL{Host: r.Host}).Hostname()) {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, `{"error":"observer answers only to %s"}`+"\n", admitted)
	})
}
