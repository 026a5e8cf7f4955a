// Package number has the small arithmetic and wording of numbers that all layers need.
package number

import "fmt"

// Counted returns a count with its noun, such as "1 file" or "2 files".
func Counted[N int | int64](count N, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// Ratio returns part / whole, or nil if there is no whole.
func Ratio[N int64 | float64](part, whole N) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
