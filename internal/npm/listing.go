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
)

const maxPackument = 16 << 20

// catalogState is one package's list of versions, read and fetched at most once a run.
type catalogState struct {
	cached    func() *Catalog
	fetchOnce sync.Once
	current   *Catalog
	err       error
}

func (s *Store) state(platform string) *catalogState {
	s.catalogLock.Lock()
	defer s.catalogLock.Unlock()
	if s.catalogs == nil {
		s.catalogs = map[string]*catalogState{}
	}
	if s.catalogs[platform] == nil {
		s.catalogs[platform] = &catalogState{cached: sync.OnceValue(func() *Catalog {
			encoded, _ := os.ReadFile(s.Cache.catalogPath(platform)) // unreadable is the same as absent
			return decodeCatalog(encoded)
		})}
	}
	return s.catalogs[platform]
}

// Catalog returns what the registry publishes now for a platform or, offline, what it last did.
func (s *Store) Catalog(ctx context.Context, platform string) (*Catalog, error) {
	state := s.state(platform)
	state.fetchOnce.Do(func() {
		if !s.Offline {
			state.current, state.err = s.fetchCatalog(ctx, platform)
		} else if state.current = state.cached(); state.current == nil {
			state.err = errors.New("no list of published versions is in the cache, and --offline forbids fetching one")
		} else {
			s.Note("offline: using the list of versions that was last fetched")
		}
	})
	return state.current, state.err
}

func (s *Store) fetchCatalog(ctx context.Context, platform string) (*Catalog, error) {
	registry, err := s.registryAddress(ctx)
	if err != nil {
		return nil, err
	}
	var catalog *Catalog
	address := registry.JoinPath(Scope + "%2f" + BaseName(platform))
	err = s.Patience.request(ctx, http.MethodGet, address, func(body io.Reader, _ int64) (err error) {
		bounded := &io.LimitedReader{R: body, N: maxPackument}
		if catalog, err = parsePackument(bounded); err != nil && bounded.N == 0 {
			return fmt.Errorf("the answer is over the limit of %d MiB", maxPackument>>20)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listing %s/%s at %s: %w", Scope, BaseName(platform), registry.Host, err)
	}
	// The saved copy only spares later runs a request, so a read-only cache is no error.
	_ = s.Cache.publish(s.Cache.catalogPath(platform), func(file *os.File) error {
		_, err := file.Write(catalog.encode())
		return err
	})
	return catalog, nil
}

// Between lists the published builds from first to last. The cached list
// serves if it knows both ends, since what lies between them is in the past.
func (s *Store) Between(ctx context.Context, platform, first, last string) ([]Build, error) {
	catalog := s.state(cmp.Or(platform, Script)).cached()
	if !catalog.Has(first) || !catalog.Has(last) {
		var err error
		if catalog, err = s.Catalog(ctx, cmp.Or(platform, Script)); err != nil {
			return nil, err
		}
	}
	var builds []Build
	for _, version := range catalog.Versions {
		if CompareVersions(version, first) >= 0 && CompareVersions(version, last) <= 0 {
			builds = append(builds, Build{Version: version, Platform: platform})
		}
	}
	if builds == nil {
		return nil, catalog.unpublishedError(Build{Version: first, Platform: platform})
	}
	return builds, nil
}
