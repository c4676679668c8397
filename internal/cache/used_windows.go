package cache

import (
	"io/fs"
	"syscall"
	"time"
)

// lastRead returns a file's access time, or the zero time.
func lastRead(_ string, info fs.FileInfo) time.Time {
	attributes, ok := info.Sys().(*syscall.Win32FileAttributeData)
	if !ok {
		return time.Time{}
	}
	return time.Unix(0, attributes.LastAccessTime.Nanoseconds())
}
