package repair

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func setLease(file *os.File, kind int) error {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, kind)
	return err
}

// hasWriter asks for a read lease, which is refused while anyone has the file open for writing.
func hasWriter(readOnly *os.File) (writing, known bool) {
	err := setLease(readOnly, unix.F_RDLCK)
	if err == nil {
		return false, setLease(readOnly, unix.F_UNLCK) == nil
	}
	// Network file systems refuse in the same words when they merely have no lease to give.
	var system unix.Statfs_t
	statErr := unix.Fstatfs(int(readOnly.Fd()), &system)
	if !errors.Is(err, unix.EAGAIN) || statErr != nil {
		return false, false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false, false
	}
	return true, true
}

// holdBackOthers makes everyone who opens the file wait until it is closed. Without it, rows are kept but may change places.
func holdBackOthers(file *os.File) { _ = setLease(file, unix.F_WRLCK) }
