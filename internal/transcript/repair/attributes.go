package repair

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/pkg/xattr"
)

// copyAttributes gives a new file the extended attributes of the old one, which on Linux include its access list.
func copyAttributes(from, to *os.File) error {
	names, err := xattr.FList(from)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	if err != nil {
		return err
	}
	inherited, err := xattr.FList(to)
	if err != nil {
		return err
	}
	for _, name := range inherited {
		if !slices.Contains(names, name) {
			_ = xattr.FRemove(to, name) // the system keeps some on every new file, such as a security label
		}
	}
	for _, name := range names {
		value, err := xattr.FGet(from, name)
		if err != nil {
			return err
		}
		err = xattr.FSet(to, name, value)
		// The system guards a few attributes, and sets those itself.
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}
