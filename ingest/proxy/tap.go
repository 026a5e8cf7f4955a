package proxy

import (
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"log/slog"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	maxDecodedBytes = 256 << 20 // of one encoded body, beyond which its copy is not read
	maxZstdWindow   = 32 << 20  // HTTP allows 8 MB
)

// A tap takes the copy of a body, and writes it on without its content encoding.
// Once it is closed, all that it took has been written, and nothing more will be.
type tap struct {
	mu    sync.Mutex
	out   io.Writer
	flush func()
	log   *slog.Logger
}

func newTap(encoding string, out io.Writer, log *slog.Logger) *tap {
	if isIdentity(encoding) {
		return &tap{out: out, flush: func() {}, log: log}
	}
	// Decoders pull their input, so each needs a goroutine.
	encoded, in := io.Pipe()
	var decoding sync.WaitGroup
	decoding.Go(func() {
		defer encoded.Close() // which makes further writes fail at once
		survives(log, func() {
			if decoded, err := decode(encoding, encoded); err == nil {
				defer decoded.Close()
				_, _ = io.Copy(out, io.LimitReader(decoded, maxDecodedBytes)) // what came before an error stands
			}
		})
	})
	return &tap{out: in, log: log, flush: func() {
		in.Close()
		decoding.Wait()
	}}
}

func (t *tap) Write(p []byte) (n int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !survives(t.log, func() { n, err = t.out.Write(p) }) {
		t.out = io.Discard
	}
	return n, err
}

func (t *tap) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.flush()
	t.out = io.Discard
}

func isIdentity(encoding string) bool {
	return encoding == "" || strings.EqualFold(encoding, "identity")
}

// decode undoes a content encoding.
func decode(encoding string, r io.Reader) (io.ReadCloser, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return io.NopCloser(r), nil
	case "gzip", "x-gzip":
		return gzip.NewReader(r)
	case "br":
		return io.NopCloser(brotli.NewReader(r)), nil
	case "zstd":
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecoderLowmem(true))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case "deflate":
		return zlib.NewReader(r)
	default:
		return nil, errors.New("unknown content encoding")
	}
}
