package loopback

import (
	"net/netip"
	"strings"
)

// IsLocal reports whether host, which has no port, can only mean this machine.
func IsLocal(host string) bool {
	address, _ := netip.ParseAddr(host) // a name gives an address that is nothing
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
