package npm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"

	"ccassay/internal/cache"
)

const maxPackument = 16 << 20

// listing is one package's list of versions, read and fetched at most once a run.
type listing struct {
	// saved is the cached form from an earlier run, or empty.
	saved     func() string
	fetchOnce sync.Once
	current   *Catalog
	err       error
}

func (s *Store) listing(platform string) *listing {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.listings[platform] == nil {
		s.listings[platform] = &listing{saved: sync.OnceValue(func() string { return s.readCatalog(platform) })}
	}
	return s.listings[platform]
}

// catalogs outlast the releases, which cannot be named offline without them.
func (s *Store) catalogs() (cache.Area, error) {
	area, err := s.Area(CatalogsArea)
	area.Lasting = true
	return area, err
}

func (s *Store) readCatalog(platform string) string {
	catalogs, err := s.catalogs()
	if err != nil {
		return ""
	}
	path, _ := catalogs.Find(platform)
	encoded, _ := os.ReadFile(path) // unreadable is the same as absent
	return string(encoded)
}

// Catalog returns what the registry publishes now for a platform or, offline, what it last did.
func (s *Store) Catalog(ctx context.Context, platform string) (*Catalog, error) {
	list := s.listing(platform)
	list.fetchOnce.Do(func() {
		if s.Offline {
			list.current, list.err = s.lastCatalog(list)
		} else {
			list.current, list.err = s.fetchCatalog(ctx, platform)
		}
	})
	return list.current, list.err
}

func (s *Store) lastCatalog(list *listing) (*Catalog, error) {
	catalog := decodeCatalog(list.saved())
	if catalog == nil {
		_, err := s.registry()
		return nil, cmp.Or(err, errors.New("no list of published versions is in the cache, and --offline forbids fetching one"))
	}
	s.Note("offline: using the list of versions that was last fetched")
	return catalog, nil
}

func (s *Store) fetchCatalog(ctx context.Context, platform string) (*Catalog, error) {
	client, clientErr := s.client()
	catalogs, areaErr := s.catalogs()
	if err := cmp.Or(clientErr, areaErr); err != nil {
		return nil, err
	}
	var catalog *Catalog
	address := client.settings.Registry.JoinPath(Scope + "%2f" + BaseName(platform))
	err := client.request(ctx, s.Patience, http.MethodGet, address, func(body io.Reader, _ int64) (err error) {
		bounded := &io.LimitedReader{R: body, N: maxPackument}
		catalog, err = parsePackument(bounded)
		if err != nil && bounded.N == 0 {
			return fmt.Errorf("the answer is over the limit of %d MiB", maxPackument>>20)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listing %s/%s at %s: %w", Scope, BaseName(platform), address.Host, err)
	}
	// The saved copy only spares later runs a request, so a read-only cache is no error.
	_ = catalogs.WriteFile(platform, func(file *os.File) error {
		_, err := file.Write(catalog.encode())
		return err
	})
	return catalog, nil
}

// Between lists the published builds from first to last. The cached list
// serves if it knows both ends, since what lies between them is in the past.
func (s *Store) Between(ctx context.Context, platform, first, last string) ([]Build, error) {
	_, builds, err := s.between(ctx, platform, first, last)
	return builds, err
}

// Published is Between with a platform for each build: for a bare version, the one that npm would install here.
// It needs none of them in the cache.
func (s *Store) Published(ctx context.Context, platform, first, last string) ([]Build, error) {
	catalog, builds, err := s.between(ctx, platform, first, last)
	for i, build := range builds {
		builds[i].Platform = cmp.Or(platform, Script)
		if platform == "" && catalog.wrappers[build.Version] {
			builds[i].Platform = HostPlatform()
		}
	}
	return builds, err
}

func (s *Store) between(ctx context.Context, platform, first, last string) (*Catalog, []Build, error) {
	catalog := decodeCatalog(s.listing(cmp.Or(platform, Script)).saved())
	if !catalog.Has(first) || !catalog.Has(last) {
		var err error
		catalog, err = s.Catalog(ctx, cmp.Or(platform, Script))
		if err != nil {
			return nil, nil, err
		}
	}
	var builds []Build
	for _, version := range catalog.Versions {
		if CompareVersions(version, first) >= 0 && CompareVersions(version, last) <= 0 {
			builds = append(builds, Build{Version: version, Platform: platform})
		}
	}
	if builds == nil {
		return nil, nil, catalog.unpublishedError(Build{Version: first, Platform: platform})
	}
	return catalog, builds, nil
}
