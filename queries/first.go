package queries

import "context"

// First returns the first row of a report, or nil if it has none.
func First[T any](ctx context.Context, snapshot *Snapshot, report string, args Args) (*T, error) {
	rows, err := All[T](ctx, snapshot, report, args)
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}
