package repair

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func links(file *os.File) (int, error) {
	var info windows.ByHandleFileInformation
	err := windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	return int(info.NumberOfLinks), err
}

// giveTo has nothing to do, since a new file inherits the access list of its folder.
func giveTo(fs.FileInfo, string) error { return nil }
