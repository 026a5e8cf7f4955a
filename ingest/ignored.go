package ingest

import "context"

// Ignored is the format of a side file that a later pattern would take for a
// log. It is never opened.
type Ignored struct{}

func (Ignored) read(ctx context.Context, r *reading) error { return r.flush(ctx, r.stamp.Size, true) }
