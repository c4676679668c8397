package library

import (
	"fmt"
	"io"
	"os"
	"sync"

	"ccassay/finders/release"
	"ccassay/internal/cache"
	"ccassay/internal/mapped"
	"ccassay/internal/npm"
	"ccassay/internal/parallel"
)

// The areas of the cache that hold what was worked out from one release.
const (
	// GraphsArea holds what was read from the machine code of builds without source.
	GraphsArea = "graphs"
	// ShortcutsArea holds what makes a search of a downloaded release quicker.
	ShortcutsArea = "shortcuts"
)

// derived is a finders.Cache of one open release.
type derived struct {
	area cache.Area
	// prefix starts with the release's build, so that cleaning a version removes its entries too.
	prefix string
	// hasChanged reports that the release is no longer what was opened.
	hasChanged func() bool

	mutex  sync.Mutex
	loaded []*mapped.File
	// stores holds a *sync.Once for each key, since several questions can miss the same entry at once.
	stores sync.Map
}

func newDerived(area cache.Area, prefix string, hasChanged func() bool) *derived {
	area.Spare = true
	return &derived{area: area, prefix: prefix, hasChanged: hasChanged}
}

// graphsOf serves any release, since a graph's key is a hash of what it was read from.
func (l *Library) graphsOf(r *release.Release) *derived {
	return newDerived(l.Store.Cache.Area(GraphsArea), npm.Build{Version: r.Version, Platform: r.Platform}.String(), r.Shrunk)
}

// shortcutsOf knows a file by its size and time of change, since hashing it would take as long as the search
// that is saved. That is sound for the cache's own files, and is why a user's files have no shortcuts.
func (l *Library) shortcutsOf(loan npm.Loan) (*derived, error) {
	stamp := func() string {
		info, err := os.Stat(loan.Path)
		if err != nil {
			return ""
		}
		return fmt.Sprintf("%d-%d", info.Size(), info.ModTime().UnixNano())
	}
	opened := stamp()
	area, err := l.Store.Area(ShortcutsArea)
	return newDerived(area, loan.Build.String()+"+"+opened, func() bool { return stamp() != opened }), err
}

func (d *derived) Load(key string) []byte {
	path, found := d.area.Find(d.prefix + "+" + key)
	if !found {
		return nil
	}
	file, err := mapped.Open(path)
	if err != nil {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.loaded = append(d.loaded, file)
	return file.Bytes
}

// Store passes over a failure, which only costs the next run some time.
func (d *derived) Store(key string, data io.WriterTo) {
	once, _ := d.stores.LoadOrStore(key, new(sync.Once))
	once.(*sync.Once).Do(func() {
		_ = d.area.WriteFile(d.prefix+"+"+key, func(file *os.File) error {
			_, err := data.WriteTo(file)
			if err == nil && d.hasChanged() {
				return parallel.ErrFileChanged
			}
			return err
		})
	})
}

func (d *derived) close() {
	for _, file := range d.loaded {
		_ = file.Close() // it was only read
	}
}
