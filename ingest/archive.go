package ingest

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

func isArchive(path string) bool { return strings.Contains(filepath.Base(path), ".zst") }

// An archive reads a log that was compressed, up to [maxExpansion].
type archive struct {
	plain *zstd.Decoder
	room  int64
}

func openArchive(file *os.File) (*archive, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	plain, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxRecordBytes))
	return &archive{plain, max(minArchiveBytes, maxExpansion*info.Size())}, err
}

func (a *archive) Read(p []byte) (int, error) {
	if a.room < 0 {
		return 0, errExpansion
	}
	n, err := a.plain.Read(p)
	a.room -= int64(n)
	return n, err
}

func (a *archive) close() { a.plain.Close() }
