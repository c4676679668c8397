//go:build unix

package cache

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// lastRead returns a file's access time, or the zero time.
func lastRead(path string, _ fs.FileInfo) time.Time {
	var status unix.Stat_t // its fields have the same names on every system, unlike those in package syscall
	if unix.Lstat(path, &status) != nil {
		return time.Time{}
	}
	return time.Unix(status.Atim.Unix())
}
