// Package timeline says in which releases a marker, a list's item or a fault is.
// It reads each release once, into an index in the cache, and answers from that.
package timeline

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/internal/cache"
	"ccassay/internal/history/index"
	"ccassay/internal/history/rules"
	"ccassay/internal/library"
	"ccassay/internal/npm"
)

// areaName is the cache's name for the index.
const areaName = "history"

// Archive is one registry's index. Set its fields before its first use.
type Archive struct {
	Library *library.Library
	// Code is the source of this program, which says whether what is indexed is still what it would read.
	Code *rules.Code
	// Checks are those whose verdicts are kept, besides rules. They must be written in that source, and not loaded from a file.
	Checks check.Set
	// Progress is told of each release that was indexed, and how many of all that makes.
	Progress func(release string, done, all int)

	// mutex guards Code, and the fingerprints that have been worked out from it.
	mutex        sync.Mutex
	fingerprints map[reading]string
}

// location is where the index is: a folder in the cache that is named for its format.
type location struct {
	area         cache.Area
	name, folder string
}

const otherFormat = "the index is in the format of another version of ccassay"

func (l location) file() string { return filepath.Join(l.folder, "index.db") }

func (a *Archive) locate() (l location, err error) {
	format, err := a.Code.Fingerprint("internal/history/index")
	if err != nil {
		return l, err
	}
	l.area, err = a.Library.Store.Area(areaName)
	l.area.Lasting, l.name = true, "index-"+format
	if err == nil {
		l.folder, _ = l.area.Find(l.name)
	}
	return l, err
}

// withIndex keeps the index from eviction while work runs. If that finds it damaged, it runs again on an empty one.
func (a *Archive) withIndex(work func(location) error) error {
	at, err := a.locate()
	if err != nil {
		return err
	}
	defer at.area.Hold(at.name)()
	err = work(at)
	if !errors.Is(err, index.ErrDamaged) {
		return err
	}
	a.Library.Note("the index is damaged, so it is removed and starts again")
	if _, err := a.remove(at, func(name string) bool { return name == at.name }); err != nil {
		return err
	}
	return work(at)
}

func (a *Archive) remove(at location, named func(string) bool) ([]cache.Entry, error) {
	return a.Library.Store.Cache.Remove(func(entry cache.Entry) bool { return entry.Area == at.area && named(entry.Name) })
}

// Describe adds the indexed releases to the cache's account of the index. Without a registry, or of a damaged index, it adds none.
func (a *Archive) Describe(areas []library.DerivedArea) {
	own := slices.IndexFunc(areas, func(area library.DerivedArea) bool { return area.Name == areaName })
	if own < 0 {
		return
	}
	at, err := a.locate()
	if err == nil {
		areas[own].Indexed, _ = indexedAt(at)
	}
}

// indexedAt lists the releases that are in the index, oldest first.
func indexedAt(at location) (builds []npm.Build, err error) {
	err = index.Read(at.file(), func(view *index.View) error {
		names, err := view.Releases(textsPart().name)
		for _, name := range names {
			build, isBuild := npm.ParseBuild(name)
			if !isBuild {
				return index.ErrDamaged
			}
			builds = append(builds, build)
		}
		return err
	})
	slices.SortStableFunc(builds, func(a, b npm.Build) int { return npm.CompareVersions(a.Version, b.Version) })
	return builds, err
}

// shelf is the index, opened for a question about some builds.
type shelf struct {
	*Archive
	view   *index.View
	builds []npm.Build
	// recordsOf holds those that have been read, by part.
	recordsOf map[string][]*index.Record
}

func (a *Archive) read(at location, builds []npm.Build, work func(shelf) error) error {
	return index.Read(at.file(), func(view *index.View) error { return work(shelf{a, view, builds, map[string][]*index.Record{}}) })
}

// records returns a part's record of each build, and nil where it has none that today's rules would give.
func (s shelf) records(p part) ([]*index.Record, error) {
	if known, ok := s.recordsOf[p.name]; ok {
		return known, nil
	}
	names := make([]string, len(s.builds))
	for i, build := range s.builds {
		names[i] = build.String()
	}
	records, err := s.view.Records(p.name, names)
	if err != nil {
		return nil, err
	}
	for i, record := range records {
		if record == nil {
			continue
		}
		current, err := s.fingerprint(reading{p.reader, record.Layout})
		if err != nil {
			return nil, err
		}
		if record.Rules != current {
			records[i] = nil
		}
	}
	s.recordsOf[p.name] = records
	return records, nil
}

// identityOf names an indexed build as the library names an open one.
func identityOf(build npm.Build, record *index.Record) finders.Identity {
	identity := finders.Identity{Version: build.Version, Platform: build.Platform, Layout: record.Layout, Label: build.Version, Argument: build.Argument()}
	if build.Platform == npm.Script {
		identity.Platform = finders.AnyPlatform
	}
	return identity
}
