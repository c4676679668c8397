package cache

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Area is the entries of one kind. Names, of areas and of entries, are made of
// letters, digits and the characters @ + - _ and the dot.
type Area struct {
	Name string
	// Registry is the key of the registry that the entries came from. It is empty if they hold for any.
	Registry string
	// Lasting entries are evicted only once all others have gone. It suits what is small and slow to rebuild.
	Lasting bool
	// A Spare entry only saves time, so writing one evicts nothing but older entries of its area:
	// a command that runs offline must not lose a release that it has yet to open.
	Spare bool

	cache *Cache
}

// Area returns an area whose entries hold for any registry, such as those that are named by a hash of their input.
func (c *Cache) Area(name string) Area { return Area{Name: name, cache: c} }

func (a Area) folder() string {
	scope, name := anyRegistry, a.Name
	if a.Registry != "" {
		scope = registryPrefix + a.Registry
	}
	if a.Lasting {
		name += lastingSuffix
	}
	return filepath.Join(a.cache.Folder, scope, name)
}

func (a Area) path(name string) (string, error) {
	if !isName(a.Name) || !isName(name) {
		return "", fmt.Errorf("%q in %q cannot name an entry of the cache", name, a.Name)
	}
	return filepath.Join(a.folder(), name), nil
}

func isName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789.@+-_ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return name != "" && name[0] != '.' && strings.Trim(name, allowed) == ""
}

// Has reports whether the entry exists. That does not count as using it.
func (a Area) Has(name string) bool {
	path, err := a.path(name)
	return err == nil && exists(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Find returns the path of an entry, and marks it as just used. Another run
// can evict it at any time, so treat a failure to read it as a miss.
func (a Area) Find(name string) (path string, found bool) {
	path, err := a.path(name)
	if err != nil {
		return "", false
	}
	info, err := os.Stat(path)
	if err != nil {
		return path, false
	}
	// A file keeps its time of change, by which an edit is noticed. Listing a folder reads it, so there the access time says nothing.
	read, changed := time.Now(), time.Time{}
	if info.IsDir() {
		changed = read
	}
	_ = os.Chtimes(path, read, changed) // a read-only cache refuses the new time, and still serves
	return path, true
}

// Hold keeps this process from evicting an entry, which need not exist yet, until release is called.
func (a Area) Hold(name string) (release func()) {
	c, path := a.cache, filepath.Join(a.folder(), name)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.holds == nil {
		c.holds = map[string]int{}
	}
	c.holds[path]++
	return func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.holds[path]--
		if c.overLimit {
			c.evict()
		}
	}
}

// WriteFile makes or replaces an entry that is a file, and then evicts what no longer fits.
// If write fails, the cache is left as it was.
func (a Area) WriteFile(name string, write func(*os.File) error) error {
	return a.publish(name, func() (string, error) {
		return a.cache.TemporaryFile(func(file *os.File) error {
			if err := write(file); err != nil {
				return err
			}
			// Nothing checks an entry again, so it must be whole even after a power cut.
			return file.Sync()
		})
	})
}

// WriteFolder is WriteFile for an entry that is a folder. It gives write an empty one to fill.
func (a Area) WriteFolder(name string, write func(folder string) error) error {
	return a.publish(name, func() (string, error) {
		folder, err := a.cache.temporaryFolder()
		if err != nil {
			return "", err
		}
		err = write(folder)
		if err == nil {
			err = cmp.Or(filepath.WalkDir(folder, syncFile), os.Chmod(folder, everyoneReads))
		}
		if err != nil {
			_ = os.RemoveAll(folder)
		}
		return folder, err
	})
}

func syncFile(path string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.Type().IsRegular() {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}

// publish gives an entry's name to the temporary file or folder that write makes.
func (a Area) publish(name string, write func() (temporary string, err error)) error {
	path, err := a.path(name)
	if err != nil {
		return err
	}
	temporary, err := write()
	if err != nil {
		return err
	}
	err = cmp.Or(os.MkdirAll(a.folder(), everyoneReads), a.cache.replace(path, temporary))
	if err != nil {
		return err
	}
	if a.Spare {
		a.cache.trimArea(a, name)
	} else {
		a.cache.Trim()
	}
	return nil
}
