//go:build unix

package repair

import (
	"io/fs"
	"os"
	"syscall"
)

func links(file *os.File) (int, error) {
	var stat syscall.Stat_t
	err := syscall.Fstat(int(file.Fd()), &stat)
	return int(stat.Nlink), err
}

// giveTo hands a new file to the transcript's owner, who could not otherwise append after a repair by root.
func giveTo(owner fs.FileInfo, path string) error {
	stat := owner.Sys().(*syscall.Stat_t)
	err := os.Lchown(path, int(stat.Uid), int(stat.Gid))
	if int(stat.Uid) == os.Geteuid() {
		return nil // only the group is at stake, and users cannot give a file to one that they are not in
	}
	return err
}
