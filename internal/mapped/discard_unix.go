//go:build unix

package mapped

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Discard takes the pages of part out of resident memory; they come back if
// read again. It does nothing to bytes that are not in the mapping.
func (f *File) Discard(part []byte) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(f.Bytes)))
	if start >= uintptr(len(f.Bytes)) {
		return
	}
	pageStart := int(start) &^ (os.Getpagesize() - 1)
	// Only advice: a failure costs memory and nothing else.
	_ = unix.Madvise(f.Bytes[pageStart:int(start)+len(part)], unix.MADV_DONTNEED)
}
