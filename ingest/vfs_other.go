//go:build !windows

package ingest

const locklessVFS = "unix-none"
