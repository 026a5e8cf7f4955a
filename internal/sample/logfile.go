package sample

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A logFile is a file being written. Its size goes to the generator's truth,
// and its errors to the generator's fail.
type logFile struct {
	g    *generator
	path string
	file *os.File
	w    *bufio.Writer
}

func (g *generator) create(path string) *logFile {
	g.fail(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	g.fail(err)
	g.truth.Files++
	return &logFile{g: g, path: path, file: file, w: bufio.NewWriterSize(file, 64<<10)}
}

func (f *logFile) printf(format string, args ...any) {
	n, err := fmt.Fprintf(f.w, format, args...)
	f.g.truth.Bytes += int64(n)
	f.g.fail(err)
}

// close finishes the file, and dates it like its last record.
func (f *logFile) close() {
	f.g.fail(f.w.Flush())
	f.g.fail(f.file.Close())
	f.g.fail(os.Chtimes(f.path, f.g.now, f.g.now))
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// quote returns s as a JSON string. It knows only the control characters that
// sample text has, which makes it several times faster than %q.
func quote(s string) string { return `"` + escaper.Replace(s) + `"` }
