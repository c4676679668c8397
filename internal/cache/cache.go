// Package cache keeps disposable data on disk, within a limit on its size:
// downloaded releases, and whatever is worked out from them.
//
// An entry is a named file or folder in a named area:
//
//	FOLDER/
//	  registry-KEY/AREA/NAME    valid for one registry
//	  any-registry/AREA/NAME    valid for all
//	  …/AREA.lasting/NAME       evicted only after everything else
//	  ccassay-partial-N         being written, or being removed
//
// An entry appears and disappears by a rename, so no run sees half of one.
// Nothing else in the folder is touched, since it can be any folder of the user's.
package cache

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/dustin/go-humanize"
)

const (
	defaultLimit = "10GB"

	registryPrefix = "registry-"
	anyRegistry    = "any-registry"
	lastingSuffix  = ".lasting"
	partialPrefix  = "ccassay-partial-"

	// KeyLength is the number of hexadecimal digits in a registry's key.
	KeyLength = 16
)

// Cache is safe for concurrent use, by goroutines and by processes.
type Cache struct {
	Folder string
	// Limit is in bytes.
	Limit int64

	// noFolder says why the system gave no folder. Only a command that needs the cache fails for it.
	noFolder error

	mutex sync.Mutex
	// holds counts this process's users of each path.
	holds map[string]int
	// overLimit is set while held entries keep the cache from fitting.
	overLimit bool
}

// New takes the folder from the flag, CCASSAY_CACHE_DIR or the system, and the limit from CCASSAY_CACHE_MAX.
func New(flag string, getenv func(string) string) (*Cache, error) {
	setting := cmp.Or(getenv("CCASSAY_CACHE_MAX"), defaultLimit)
	limit, err := humanize.ParseBytes(setting)
	if err != nil || limit > math.MaxInt64 {
		return nil, fmt.Errorf("CCASSAY_CACHE_MAX is %q, which is not a size such as %s", setting, defaultLimit)
	}
	if folder := cmp.Or(flag, getenv("CCASSAY_CACHE_DIR")); folder != "" {
		return &Cache{Folder: folder, Limit: int64(limit)}, nil
	}
	system, err := os.UserCacheDir()
	if err != nil {
		// Nothing can be found or made below the null device.
		return &Cache{Folder: os.DevNull, noFolder: fmt.Errorf("%w; pass --cache-dir", err)}, nil
	}
	return &Cache{Folder: filepath.Join(system, "ccassay"), Limit: int64(limit)}, nil
}
