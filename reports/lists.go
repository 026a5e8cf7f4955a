package reports

import "slices"

// firstRows returns the first limit rows, or all if limit is zero.
func firstRows[T any](rows []T, limit int) []T {
	if limit > 0 && limit < len(rows) {
		return rows[:limit]
	}
	return rows
}

// pageOf returns limit rows after the first offset, or all of those if limit is zero.
func pageOf[T any](rows []T, offset, limit int) []T {
	return firstRows(rows[min(offset, len(rows)):], limit)
}

// union returns the sorted set of what is in a or b.
func union(a, b []string) []string {
	if len(b) == 0 {
		return a
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
