// Package number has arithmetic whose result may be unknown.
package number

// Ratio returns part / whole, or nil if there is no whole.
func Ratio[N int64 | float64](part, whole N) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
