//go:build !unix

package ingest

// fileIdentity is not known here, so a replaced database is noticed only if it is smaller.
func fileIdentity(string) (uint64, error) { return 0, nil }
