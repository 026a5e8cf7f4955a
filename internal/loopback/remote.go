package loopback

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// ServeRemote is [Serve] for a user who has chosen to let other machines in. It
// answers to any address, which DNS rebinding cannot fake, but only to the given names.
func ServeRemote(ctx context.Context, listener net.Listener, handler http.Handler, names ...string) error {
	local := Guard(handler)
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			host := (&url.URL{Host: r.Host}).Hostname()
			_, notAddress := netip.ParseAddr(host)
			if notAddress == nil || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) }) {
				handler.ServeHTTP(w, r)
			} else {
				local.ServeHTTP(w, r)
			}
		}),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: 10 * time.Second,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
