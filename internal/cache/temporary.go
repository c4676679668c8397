package cache

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// everyoneReads has the execute bit for files too, as the sandbox runs a release from the cache.
	everyoneReads = 0o755
	// Something partial that has not changed for this long was left by a killed run.
	abandonedAfter = time.Hour
)

// TemporaryFile writes a file that is no entry, and leaves nothing on failure. The
// caller removes it; if the run is killed first, a later one does.
func (c *Cache) TemporaryFile(write func(*os.File) error) (path string, err error) {
	if err := c.prepareToWrite(); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(c.Folder, partialPrefix)
	if err != nil {
		return "", err
	}
	if err := cmp.Or(write(file), file.Chmod(everyoneReads), file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

func (c *Cache) temporaryFolder() (string, error) {
	if err := c.prepareToWrite(); err != nil {
		return "", err
	}
	return os.MkdirTemp(c.Folder, partialPrefix)
}

// prepareToWrite sweeps first, since what killed runs left may be what fills the disk.
func (c *Cache) prepareToWrite() error {
	if c.noFolder != nil {
		return c.noFolder
	}
	c.sweep()
	return os.MkdirAll(c.Folder, everyoneReads)
}

// sweep removes what killed runs left behind.
func (c *Cache) sweep() {
	listing, _ := os.ReadDir(c.Folder) // what cannot be listed cannot be swept
	for _, item := range listing {
		if !strings.HasPrefix(item.Name(), partialPrefix) {
			continue
		}
		path := filepath.Join(c.Folder, item.Name())
		_, changed, err := measure(path)
		if err == nil && time.Since(changed) > abandonedAfter {
			_ = os.RemoveAll(path)
		}
	}
}

// replace moves temporary to path, and leaves nothing under the temporary name.
func (c *Cache) replace(path, temporary string) error {
	defer os.RemoveAll(temporary) //nolint:errcheck // a later sweep takes what this cannot
	err := os.Rename(temporary, path)
	if err != nil && isFolder(temporary) {
		// A rename does not replace a folder, so the old one goes first.
		_ = c.discard(path)
		err = os.Rename(temporary, path)
	}
	// Another run has just written the entry or, on Windows, has it open. Its copy serves as well.
	if errors.Is(err, fs.ErrExist) || err != nil && exists(path) {
		return nil
	}
	return err
}

// discard removes an entry, which may be gone already. It first loses its name, so that nobody finds half a folder.
func (c *Cache) discard(path string) error {
	// The name is made up here, and not by making a folder, since that fails on a full disk.
	aside := filepath.Join(c.Folder, partialPrefix+rand.Text())
	if err := os.Rename(path, aside); err != nil {
		return unlessGone(err)
	}
	return os.RemoveAll(aside)
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
