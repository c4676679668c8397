//go:build !unix

package mapped

// Discard does nothing here: Windows trims the working set of a mapped file itself.
func (*File) Discard([]byte) {}
