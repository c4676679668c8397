package library

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ccassay/finders"
	"ccassay/internal/cache"
	"ccassay/internal/npm"
)

// CachedRelease is a downloaded build.
type CachedRelease struct {
	npm.Build
	Bytes    int64     `json:"bytes"`
	LastUsed time.Time `json:"last_used"`
	// Registry is the key of the registry that it came from.
	Registry string `json:"registry"`
}

// DerivedArea sums up one area of the cache that holds neither releases nor lists of versions.
type DerivedArea struct {
	Name     string    `json:"area"`
	Entries  int       `json:"entries"`
	Bytes    int64     `json:"bytes"`
	LastUsed time.Time `json:"last_used"`
	// Indexed is the releases that this run's registry has in the area, for one that is an index of them.
	Indexed []npm.Build `json:"indexed,omitempty"`
}

// CacheReport is the result of cache and cache clean.
type CacheReport struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Folder   string                         `json:"folder"`
	// Registry is the key of this run's registry, if one is known.
	Registry       string                      `json:"registry,omitempty"`
	Limit          int64                       `json:"limit_bytes"`
	Bytes          int64                       `json:"bytes"`
	Entries        finders.List[CachedRelease] `json:"entries"`
	Derived        finders.List[DerivedArea]   `json:"derived"`
	RemovedBytes   int64                       `json:"removed_bytes"`
	Removed        finders.List[CachedRelease] `json:"removed"`
	RemovedDerived finders.List[DerivedArea]   `json:"removed_derived"`
}

// Cached lists, by version, the releases that need no download. With no registry there are none.
func (l *Library) Cached() []CachedRelease {
	area, err := l.Store.Area(npm.ReleasesArea)
	if err != nil {
		return nil
	}
	releases, _, _ := sumUp(area.Entries())
	return releases
}

// CacheReport lists the whole cache, other registries' releases included.
func (l *Library) CacheReport() (CacheReport, error) {
	own, _ := l.Store.Area(npm.ReleasesArea) // the cache can be listed without a registry
	report := CacheReport{Folder: l.Store.Cache.Folder, Registry: own.Registry, Limit: l.Store.Cache.Limit}
	entries, err := l.Store.Cache.Entries()
	report.Entries, report.Derived, report.Bytes = sumUp(entries)
	return report, err
}

// CleanCache removes everything, or the named versions of every registry. A bare version means every
// platform. Derived data goes with its release if it is named VERSION@PLATFORM or VERSION@PLATFORM+ANYTHING.
func (l *Library) CleanCache(ctx context.Context, arguments []string) (CacheReport, error) {
	named, err := l.ResolvePublished(ctx, arguments...)
	if err != nil {
		return CacheReport{}, err
	}
	l.Store.RemoveUnattributed()
	removed, err := l.Store.Cache.Remove(func(entry cache.Entry) bool {
		name, _, _ := strings.Cut(entry.Name, "+")
		build, isBuild := npm.ParseBuild(name)
		return len(arguments) == 0 || isBuild && slices.ContainsFunc(named, func(r Reference) bool {
			return r.Published == build || r.Published == npm.Build{Version: build.Version}
		})
	})
	if err != nil {
		return CacheReport{}, err
	}
	report, err := l.CacheReport()
	report.Removed, report.RemovedDerived, report.RemovedBytes = sumUp(removed)
	return report, err
}

// sumUp leaves out the lists of versions, which take a few kilobytes.
func sumUp(entries []cache.Entry) (releases []CachedRelease, derived []DerivedArea, total int64) {
	for _, entry := range entries {
		lastUsed := entry.LastUsed.UTC().Truncate(time.Millisecond)
		build, isBuild := npm.ParseBuild(entry.Name)
		switch {
		case entry.Area.Name == npm.CatalogsArea:
			continue
		case entry.Area.Name == npm.ReleasesArea && isBuild:
			releases = append(releases, CachedRelease{Build: build, Bytes: entry.Bytes, LastUsed: lastUsed, Registry: entry.Area.Registry})
		default:
			derived = addTo(derived, DerivedArea{Name: entry.Area.Name, Entries: 1, Bytes: entry.Bytes, LastUsed: lastUsed})
		}
		total += entry.Bytes
	}
	slices.SortStableFunc(releases, func(a, b CachedRelease) int { return npm.CompareVersions(a.Version, b.Version) })
	return releases, derived, total
}

// addTo keeps the areas in order of name.
func addTo(areas []DerivedArea, more DerivedArea) []DerivedArea {
	at, found := slices.BinarySearchFunc(areas, more, func(a, b DerivedArea) int { return cmp.Compare(a.Name, b.Name) })
	if !found {
		return slices.Insert(areas, at, more)
	}
	areas[at].Entries += more.Entries
	areas[at].Bytes += more.Bytes
	if more.LastUsed.After(areas[at].LastUsed) {
		areas[at].LastUsed = more.LastUsed
	}
	return areas
}
