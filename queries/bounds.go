package queries

import "time"

// Bounds returns the first moment of the selection and the first one after it, in UTC.
// A query covers other times when it is given them as the arguments from and to.
func (s Selection) Bounds() (from, to time.Time) {
	parameters := s.parameters()
	from, _ = parameters["from"].(time.Time)
	to, _ = parameters["to"].(time.Time)
	return from, to
}
