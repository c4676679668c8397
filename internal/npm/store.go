package npm

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
)

// Store gives out builds from the cache, and fills the cache from the registry.
type Store struct {
	Cache   *Cache
	Offline bool
	// Registry is the address that the user passed, if any.
	Registry string
	Getenv   func(string) string
	Patience Patience
	Note     func(string)
	// Progress may be nil.
	Progress Progress

	findOnce    sync.Once
	address     *url.URL
	addressErr  error
	catalogLock sync.Mutex
	catalogs    map[string]*catalogState
	// borrowing has a *sync.Mutex for each build, so that one named twice is downloaded once.
	borrowing sync.Map
}

// Loan is a file that stays in place until it is returned.
type Loan struct {
	Build  Build
	Path   string
	Return func()
}

func (s *Store) registryAddress(ctx context.Context) (*url.URL, error) {
	s.findOnce.Do(func() { s.address, s.addressErr = findRegistry(ctx, s.Registry, s.Getenv) })
	return s.address, s.addressErr
}

// interruptible lets Ctrl-C unwind, so that a partial file is removed.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// settle gives a bare version the platform that npm would install here, going
// by what the main package depends on. It fails for what cannot be had.
func (s *Store) settle(ctx context.Context, wanted Build) (build Build, cached bool, err error) {
	build = wanted
	if wanted.Platform == "" {
		if build.Platform = Script; !s.Cache.has(build) && s.isWrapper(wanted.Version) {
			build.Platform = HostPlatform()
		}
	}
	if s.Cache.has(build) {
		return build, true, nil
	}
	if s.Offline {
		return build, false, fmt.Errorf("%s is not in the cache, and --offline forbids downloading it", wanted)
	}
	// The main list is fetched for any download, so that the bare version resolves offline later.
	catalog, err := s.Catalog(ctx, Script)
	if err != nil || wanted.Platform != "" {
		return build, false, err
	}
	if !catalog.Has(wanted.Version) {
		return build, false, catalog.unpublishedError(wanted)
	}
	if build.Platform = Script; catalog.wrappers[wanted.Version] {
		if build.Platform = HostPlatform(); !slices.Contains(Platforms, build.Platform) {
			return build, false, fmt.Errorf("%s has no executable for %s; name a platform, as in %[1]s@linux-x64", wanted, build.Platform)
		}
	}
	return build, s.Cache.has(build), nil
}

func (s *Store) isWrapper(version string) bool {
	catalog := s.state(Script).cached()
	return catalog != nil && catalog.wrappers[version]
}

// Prepare fails before any download if one of the builds cannot be had, and
// announces a large download. It returns how many builds are not cached.
func (s *Store) Prepare(ctx context.Context, wanted []Build) (int, error) {
	var missing, present []Build
	for _, each := range wanted {
		build, cached, err := s.settle(ctx, each)
		if err == nil && !cached {
			_, _, err = s.source(ctx, build)
		}
		switch {
		case err != nil:
			return 0, err
		case cached:
			present = append(present, build)
		default:
			missing = append(missing, build)
		}
	}
	if len(missing) > 0 {
		// These are about to be used, so the downloads should evict others first.
		for _, build := range present {
			s.Cache.touch(build)
		}
		s.announce(ctx, missing)
	}
	return len(missing), nil
}

// Borrow returns the file of a build, downloading it if it is not cached.
func (s *Store) Borrow(ctx context.Context, wanted Build) (Loan, error) {
	build, _, err := s.settle(ctx, wanted)
	if err != nil {
		return Loan{}, err
	}
	turn, _ := s.borrowing.LoadOrStore(build, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	s.Cache.lend(build, 1)
	loan := Loan{Build: build, Path: s.Cache.path(build), Return: func() { s.Cache.lend(build, -1) }}
	if s.Offline || s.Cache.has(build) {
		s.Cache.touch(build)
		return loan, nil
	}
	if err := s.download(ctx, build); err != nil {
		loan.Return()
		return Loan{}, err
	}
	s.Cache.evict()
	loan.Return = func() {
		s.Cache.lend(build, -1)
		s.Cache.evict()
	}
	return loan, nil
}

// Unpack puts the program of a tarball on disk into a temporary file.
func (s *Store) Unpack(ctx context.Context, path string) (Loan, error) {
	archive, err := os.Open(path)
	if err != nil {
		return Loan{}, err
	}
	defer archive.Close()
	ctx, stop := interruptible(ctx)
	defer stop()
	s.Cache.sweep()
	partial, err := s.Cache.partial(func(file *os.File) error {
		return unpackProgram(readerFunc(func(buffer []byte) (int, error) {
			if ctx.Err() != nil {
				return 0, transient{error: context.Cause(ctx)}
			}
			return archive.Read(buffer)
		}), file)
	})
	if err != nil {
		return Loan{}, err
	}
	// A closed stdout would otherwise kill the process and leave the file behind.
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	return Loan{Path: partial, Return: func() {
		_ = os.Remove(partial)
		signal.Stop(closedPipe)
	}}, nil
}
