package npm

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	defaultLimit  = "10GB"
	partialPrefix = "partial-"
	catalogPrefix = "versions-"
	// A partial file that has not grown for this long was left by a killed run.
	abandonedAfter = time.Hour
)

// Cache is a folder with one file a build. A file appears by rename, and only once verified.
type Cache struct {
	Folder string
	Limit  int64

	// homeless is why there is no folder. Only a command that needs the cache fails for it.
	homeless error

	mutex sync.Mutex
	// onLoan counts the users of each file, which eviction must leave alone.
	onLoan map[Build]int
}

// Entry is a cached build.
type Entry struct {
	Build
	Size     int64     `json:"bytes"`
	LastUsed time.Time `json:"last_used"`
}

// NewCache takes the folder from the flag, CCASSAY_CACHE_DIR or the system, and the limit from CCASSAY_CACHE_MAX.
func NewCache(flag string, getenv func(string) string) (*Cache, error) {
	setting := cmp.Or(getenv("CCASSAY_CACHE_MAX"), defaultLimit)
	limit, err := humanize.ParseBytes(setting)
	if err != nil || limit > math.MaxInt64 {
		return nil, fmt.Errorf("CCASSAY_CACHE_MAX is %q, which is not a size such as %s", setting, defaultLimit)
	}
	folder := cmp.Or(flag, getenv("CCASSAY_CACHE_DIR"))
	if folder == "" {
		if folder, err = os.UserCacheDir(); err != nil {
			// Nothing can be found or made below the null device.
			return &Cache{Folder: os.DevNull, homeless: fmt.Errorf("%w; pass --cache-dir", err)}, nil
		}
		folder = filepath.Join(folder, "ccassay")
	}
	return &Cache{Folder: folder, Limit: int64(limit)}, nil
}

func (c *Cache) releases() string { return filepath.Join(c.Folder, "releases") }

func (c *Cache) path(build Build) string { return filepath.Join(c.releases(), build.String()) }

func (c *Cache) catalogPath(platform string) string {
	return filepath.Join(c.releases(), catalogPrefix+platform)
}

func (c *Cache) has(build Build) bool {
	_, err := os.Stat(c.path(build))
	return err == nil
}

// partial writes a file under a temporary name, and leaves nothing on failure.
func (c *Cache) partial(write func(*os.File) error) (string, error) {
	if err := os.MkdirAll(c.releases(), 0o755); err != nil {
		return "", cmp.Or(c.homeless, err)
	}
	file, err := os.CreateTemp(c.releases(), partialPrefix)
	if err != nil {
		return "", err
	}
	// The sandbox mounts this very file, so it needs the execute bit.
	if err := cmp.Or(write(file), file.Chmod(0o755), file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

func (c *Cache) publish(path string, write func(*os.File) error) error {
	partial, err := c.partial(write)
	if err != nil {
		return err
	}
	if err := os.Rename(partial, path); err != nil {
		_ = os.Remove(partial)
		return err
	}
	return nil
}

// lend protects a build from this process's eviction while it has users.
func (c *Cache) lend(build Build, users int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.onLoan == nil {
		c.onLoan = map[Build]int{}
	}
	c.onLoan[build] += users
}

// touch marks a build as just used. A read-only cache still serves.
func (c *Cache) touch(build Build) { _ = os.Chtimes(c.path(build), time.Time{}, time.Now()) }

// files lists the cache's folder, which need not exist yet.
func (c *Cache) files() ([]fs.FileInfo, error) {
	listing, err := os.ReadDir(c.releases())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, cmp.Or(c.homeless, err)
	}
	var files []fs.FileInfo
	for _, item := range listing {
		if info, err := item.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	return files, nil
}

// Entries lists the cached builds by version. Files that ccassay did not name are not entries.
func (c *Cache) Entries() ([]Entry, error) {
	files, err := c.files()
	var entries []Entry
	for _, file := range files {
		version, platform, _ := strings.Cut(file.Name(), "@")
		if IsVersion(version) && (platform == Script || slices.Contains(Platforms, platform)) {
			entries = append(entries, Entry{Build: Build{version, platform}, Size: file.Size(), LastUsed: file.ModTime().UTC().Truncate(time.Millisecond)})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return CompareVersions(a.Version, b.Version) })
	return entries, err
}

// Remove deletes the entries that match, and what killed runs left behind.
func (c *Cache) Remove(matches func(Entry) bool) (removed []Entry, err error) {
	entries, err := c.Entries()
	for _, entry := range entries {
		if !matches(entry) {
			continue
		}
		if failure := os.Remove(c.path(entry.Build)); failure != nil && !errors.Is(failure, fs.ErrNotExist) {
			return removed, fmt.Errorf("removing %s from the cache: %w", entry.Build, failure)
		}
		removed = append(removed, entry)
	}
	c.sweep()
	return removed, err
}

func (c *Cache) sweep() {
	files, _ := c.files()
	for _, file := range files {
		if strings.HasPrefix(file.Name(), partialPrefix) && time.Since(file.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(c.releases(), file.Name()))
		}
	}
}

// evict removes the least recently used builds until the cache fits its limit.
// A file that cannot be removed now goes in a later run.
func (c *Cache) evict() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.sweep()
	entries, _ := c.Entries()
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.LastUsed.Compare(b.LastUsed) })
	excess := -c.Limit
	for _, entry := range entries {
		excess += entry.Size
	}
	for _, entry := range entries {
		if excess > 0 && c.onLoan[entry.Build] == 0 && os.Remove(c.path(entry.Build)) == nil {
			excess -= entry.Size
		}
	}
}
