package ingest

import (
	"bytes"
	"fmt"
)

const (
	// maxRecordBytes limits a line, a document and a database's cell. The longest reported are 15 MB.
	maxRecordBytes = 256 << 20

	// maxRecordValues bounds the parser, which takes up to 400 bytes for each.
	maxRecordValues = 8_000_000

	// An archive may grow this many times, and to minArchiveBytes in any case. Logs grow 5 to 30 times.
	maxExpansion    = 1000
	minArchiveBytes = 16 << 20
)

var (
	errTooLarge      = fmt.Errorf("it is larger than %d MB", maxRecordBytes>>20)
	errTooManyValues = fmt.Errorf("it has more than %d million commas and brackets", maxRecordValues/1_000_000)
	errExpansion     = fmt.Errorf("it expands to more than %d times its size", maxExpansion)
)

// CheckLimits reports why a record must not be parsed, if it must not. An adapter
// needs it only for what it has expanded itself.
func CheckLimits(record []byte) error {
	switch {
	case len(record) > maxRecordBytes:
		return errTooLarge
	case hasTooManyValues(record):
		return errTooManyValues
	}
	return nil
}

// hasTooManyValues counts inside strings too, since these often hold JSON themselves.
func hasTooManyValues(json []byte) bool {
	return len(json) > maxRecordValues &&
		bytes.Count(json, []byte(","))+bytes.Count(json, []byte("["))+bytes.Count(json, []byte("{")) > maxRecordValues
}
