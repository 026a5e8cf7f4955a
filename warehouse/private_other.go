//go:build !unix

package warehouse

// keepFilesPrivate does nothing here: files inherit their folder's access rules.
func keepFilesPrivate() (restore func()) { return func() {} }
