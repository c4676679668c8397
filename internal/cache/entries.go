package cache

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Entry is a file or a folder in the cache.
type Entry struct {
	Area     Area
	Name     string
	Bytes    int64
	LastUsed time.Time
}

func (e Entry) path() string { return filepath.Join(e.Area.folder(), e.Name) }

// Entries lists the entries of every area.
func (c *Cache) Entries() ([]Entry, error) {
	if c.noFolder != nil {
		return nil, c.noFolder
	}
	scopes, err := os.ReadDir(c.Folder)
	var entries []Entry
	for _, scope := range scopes {
		registry, isScope := parseScope(scope.Name())
		if !isScope {
			continue
		}
		// Here and below, another run can remove what was just listed.
		folders, _ := os.ReadDir(filepath.Join(c.Folder, scope.Name()))
		for _, folder := range folders {
			name, lasting := strings.CutSuffix(folder.Name(), lastingSuffix)
			entries = append(entries, Area{Name: name, Registry: registry, Lasting: lasting, cache: c}.Entries()...)
		}
	}
	return entries, unlessGone(err)
}

// Registries returns the keys of the registries that have an entry in an area like this one.
func (a Area) Registries() (keys []string) {
	scopes, _ := os.ReadDir(a.cache.Folder) // a cache has no folder until its first entry
	for _, scope := range scopes {
		a.Registry, _ = parseScope(scope.Name())
		if a.Registry == "" {
			continue
		}
		if listing, _ := os.ReadDir(a.folder()); len(listing) > 0 {
			keys = append(keys, a.Registry)
		}
	}
	return keys
}

// parseScope reads the name of a folder at the top of the cache.
func parseScope(folder string) (registry string, isScope bool) {
	key, hasPrefix := strings.CutPrefix(folder, registryPrefix)
	if hasPrefix && len(key) == KeyLength && strings.Trim(key, "0123456789abcdef") == "" {
		return key, true
	}
	return "", folder == anyRegistry
}

// Entries lists the area's entries by name.
func (a Area) Entries() []Entry {
	listing, _ := os.ReadDir(a.folder()) // an area has no folder until its first entry
	var entries []Entry
	for _, item := range listing {
		size, used, err := measure(filepath.Join(a.folder(), item.Name()))
		if err == nil && isName(item.Name()) {
			entries = append(entries, Entry{Area: a, Name: item.Name(), Bytes: size, LastUsed: used})
		}
	}
	return entries
}

// measure returns the bytes in a file or below a folder, and the time of the last use of any part.
func measure(path string) (size int64, used time.Time, err error) {
	err = filepath.Walk(path, func(part string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		times := []time.Time{used, info.ModTime()}
		if info.Mode().IsRegular() {
			size, times = size+info.Size(), append(times, lastRead(part, info))
		}
		used = slices.MaxFunc(times, time.Time.Compare)
		return nil
	})
	return size, used, err
}

// Remove deletes the entries that match, and what killed runs left behind.
func (c *Cache) Remove(matches func(Entry) bool) (removed []Entry, err error) {
	c.sweep()
	entries, err := c.Entries()
	for _, entry := range entries {
		if !matches(entry) {
			continue
		}
		if err := c.discard(entry.path()); err != nil {
			return removed, fmt.Errorf("removing %s from the cache: %w", entry.Name, err)
		}
		removed = append(removed, entry)
	}
	return removed, err
}

// Trim makes the cache fit its limit after an entry has grown in place.
func (c *Cache) Trim() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.evict()
}

// trimArea is Trim that evicts only from one area, and not the entry that is named.
func (c *Cache) trimArea(area Area, kept string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entries, total := c.oldestFirst()
	for _, entry := range entries {
		if total > c.Limit && entry.Area.Name == area.Name && entry.Name != kept {
			total -= c.tryToEvict(entry)
		}
	}
}

func (c *Cache) oldestFirst() (entries []Entry, total int64) {
	entries, _ = c.Entries()
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.LastUsed.Compare(b.LastUsed) })
	for _, entry := range entries {
		total += entry.Bytes
	}
	return entries, total
}

// evict removes the least recently used entries until the cache fits its limit.
// One that cannot be removed now goes in a later run. The caller has the mutex.
func (c *Cache) evict() {
	entries, total := c.oldestFirst()
	var lasting int64
	for _, entry := range entries {
		if entry.Area.Lasting {
			lasting += entry.Bytes
		}
	}
	for _, entry := range entries {
		if total > c.Limit && !entry.Area.Lasting {
			total -= c.tryToEvict(entry)
		}
	}
	// Lasting entries make room only for each other: a held release is about to go by itself.
	for _, entry := range entries {
		if lasting > c.Limit && entry.Area.Lasting {
			freed := c.tryToEvict(entry)
			total, lasting = total-freed, lasting-freed
		}
	}
	c.overLimit = total > c.Limit
}

// tryToEvict returns the bytes that it freed.
func (c *Cache) tryToEvict(entry Entry) int64 {
	if c.holds[entry.path()] > 0 {
		return 0
	}
	if err := c.discard(entry.path()); err != nil {
		return 0
	}
	return entry.Bytes
}
