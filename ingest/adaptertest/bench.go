package adaptertest

import (
	"testing"

	"observer/ingest"
	"observer/internal/sample"
)

// BenchmarkSample times the reading of a generated history, with no store.
func BenchmarkSample(b *testing.B, adapter ingest.Adapter, options sample.Options) {
	home := b.TempDir()
	options.Bytes = 100e6
	if _, err := sample.Write(b.Context(), home, options); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(options.Bytes)
	for b.Loop() {
		if len(Rescanner(b, adapter, home)()) == 0 {
			b.Fatal("the adapter found no logs")
		}
	}
}
