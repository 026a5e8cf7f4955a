package loopback

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// ServeRemote is [Serve] for a user who has chosen to let other machines in. It
// answers to any address, which DNS rebinding cannot fake, but only to the given names.
func ServeRemote(ctx context.Context, listener net.Listener, handler http.Handler, names ...string) error {
	names = append(slices.Clip(names), "localhost")
	return serve(ctx, listener, guard(handler, "IP addresses and this machine's names", func(host string) bool {
		_, notAddress := netip.ParseAddr(host)
		return notAddress == nil || host != "" && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) })
	}))
}
