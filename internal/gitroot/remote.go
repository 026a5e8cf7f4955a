package gitroot

import "strings"

// NormalizeRemote reduces a remote's URL to host/path, so that all the ways to
// clone a repository compare equal and none of them carries a credential:
// git@host:a/b.git and https://user:password@host:8443/a/b both give host/a/b.
// The host is lower-cased. A local path only loses its .git.
func NormalizeRemote(url string) string {
	url = strings.TrimSpace(url)
	scheme, address, hasScheme := strings.Cut(url, "://")
	switch {
	case hasScheme && scheme == "file":
		url = address
	case hasScheme:
		host, path, _ := strings.Cut(withoutCredentials(address), "/")
		host, _ = cutHost(host)
		url = joinHost(host, path)
	case isSCPLike(url):
		url = joinHost(cutHost(withoutCredentials(url)))
	}
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(url, "/"), ".git"), "/")
}

// isSCPLike reports whether url has the form [user@]host:path. A single letter
// before the colon is a Windows drive.
func isSCPLike(url string) bool {
	host, _, ok := strings.Cut(url, ":")
	return ok && len(host) > 1 && !strings.ContainsAny(host, `/\`)
}

// withoutCredentials drops the user, password and query. It cuts at the last @,
// where net/url would fail, because people paste passwords in unescaped.
func withoutCredentials(address string) string {
	address, _, _ = strings.Cut(address[strings.LastIndexByte(address, '@')+1:], "?")
	return address
}

// cutHost cuts address at the colon after its host, which may be [IPv6].
func cutHost(address string) (host, rest string) {
	if host, rest, ok := strings.Cut(address, "]"); ok && strings.HasPrefix(host, "[") {
		return host + "]", strings.TrimPrefix(rest, ":")
	}
	host, rest, _ = strings.Cut(address, ":")
	return host, rest
}

func joinHost(host, path string) string {
	return strings.ToLower(host) + "/" + strings.TrimLeft(path, "/")
}
