package library

import (
	"io"
	"os"
	"sync"

	"ccassay/finders/release"
	"ccassay/internal/cache"
	"ccassay/internal/mapped"
	"ccassay/internal/npm"
	"ccassay/internal/parallel"
)

// GraphsArea holds what was read from the machine code of builds without source.
const GraphsArea = "graphs"

// graphCache is the finders.Cache of one open release.
type graphCache struct {
	area    cache.Area
	release *release.Release

	mutex  sync.Mutex
	loaded []*mapped.File
}

// name starts with the build that the release says it is, so that cleaning a version removes the entry too.
func (c *graphCache) name(key string) string {
	return npm.Build{Version: c.release.Version, Platform: c.release.Platform}.String() + "+" + key
}

func (c *graphCache) Load(key string) []byte {
	path, found := c.area.Find(c.name(key))
	if !found {
		return nil
	}
	file, err := mapped.Open(path)
	if err != nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.loaded = append(c.loaded, file)
	return file.Bytes
}

// Store passes over a failure, which only costs the next run some time.
func (c *graphCache) Store(key string, data io.WriterTo) {
	_ = c.area.WriteFile(c.name(key), func(file *os.File) error {
		if c.release.Shrunk() {
			return parallel.ErrFileChanged
		}
		_, err := data.WriteTo(file)
		return err
	})
}

func (c *graphCache) close() {
	for _, file := range c.loaded {
		_ = file.Close() // it was only read
	}
}
