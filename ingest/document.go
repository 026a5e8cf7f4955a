package ingest

import (
	"bytes"
	"context"
	"fmt"
	"os"
)

func (decode Document) read(ctx context.Context, r *reading) error {
	r.restart()
	if r.stamp.Size > maxRecordBytes {
		r.out.skip(0, nil, fmt.Sprintf("the file is larger than %d MB", maxRecordBytes>>20))
		return r.flush(ctx, 0, true)
	}
	data, err := os.ReadFile(r.path)
	if err != nil {
		return err
	}
	// A file caught while it is being rewritten is skipped, but its stamp then
	// changes again, and the next pass clears the skip.
	if text := bytes.TrimSpace(bytes.TrimPrefix(data, byteOrderMark)); len(text) > 0 {
		if doc, err := r.parser.ParseBytes(text); err != nil {
			r.out.skip(0, text, notJSON)
		} else if err := decode(r.path, doc, r.out); err != nil {
			r.out.skip(0, text, err.Error())
		}
	}
	return r.flush(ctx, int64(len(data)), true)
}
