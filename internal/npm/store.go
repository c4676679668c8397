package npm

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"ccassay/internal/cache"
	"ccassay/internal/npm/npmrc"
)

// Store gives out builds from the cache, and fills the cache from the registry. Set its fields before its first use.
type Store struct {
	Cache    *cache.Cache
	Offline  bool
	Settings npmrc.Inputs
	Patience Patience
	// Note tells the user something that is not part of the result.
	Note func(string)
	// Progress may be nil.
	Progress Progress

	// Each of these does its work once, and only for a run that needs it.
	registry func() (registry, error)
	client   func() (*client, error)
	listings map[string]*listing

	mutex sync.Mutex
	// turns makes sure that a build that is named twice is downloaded once.
	turns map[Build]*sync.Mutex
}

// NewStore uses the registry that npm would use in the current folder, with the given environment.
func NewStore(c *cache.Cache, environ []string, note func(string)) *Store {
	folder, _ := os.Getwd() // without one, there is no project
	s := &Store{
		Cache: c, Settings: npmrc.Inputs{Scope: Scope, Environ: environ, Folder: folder}, Patience: DefaultPatience, Note: note,
		listings: map[string]*listing{}, turns: map[Build]*sync.Mutex{},
	}
	s.registry, s.client = sync.OnceValues(s.findRegistry), sync.OnceValues(s.connect)
	return s
}

// Loan is a file that stays in place until it is returned.
type Loan struct {
	// Build is what the registry, or the tarball's package.json, says that the file is.
	Build  Build
	Path   string
	Return func()
}

// Interruptible lets Ctrl-C, a hang-up or a request to end unwind the work, so that it can remove its files.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{syscall.SIGTERM}
	for _, each := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		// Under nohup, the user has asked for the work to go on.
		if !signal.Ignored(each) {
			signals = append(signals, each)
		}
	}
	return signal.NotifyContext(ctx, signals...)
}

// choosePlatform gives a bare version the platform that npm would install here, going by
// what the main package depends on. It fails for what is neither cached nor published.
func (s *Store) choosePlatform(ctx context.Context, releases cache.Area, wanted Build) (Build, error) {
	script, native := Build{wanted.Version, Script}, Build{wanted.Version, HostPlatform()}
	switch {
	case wanted.Platform != "" && releases.Has(wanted.String()):
		return wanted, nil
	case wanted.Platform == "" && releases.Has(script.String()):
		return script, nil
	case wanted.Platform == "" && releases.Has(native.String()) && listsWrapper(s.listing(Script).saved(), wanted.Version):
		return native, nil
	case s.Offline:
		return Build{}, fmt.Errorf("%s is not in the cache, and --offline forbids downloading it", wanted)
	}
	// The main list is fetched for any download, so that the bare version resolves offline later.
	catalog, err := s.Catalog(ctx, Script)
	switch {
	case err != nil || wanted.Platform != "":
		return wanted, err
	case !catalog.Has(wanted.Version):
		return Build{}, catalog.unpublishedError(wanted)
	case !catalog.wrappers[wanted.Version]:
		return script, nil
	case !slices.Contains(Platforms, native.Platform):
		return Build{}, fmt.Errorf("%s has no executable for %s; name a platform, as in %[1]s@linux-x64", wanted, native.Platform)
	}
	return native, nil
}

// Borrow returns the file of a build, downloading it if it is not cached.
func (s *Store) Borrow(ctx context.Context, wanted Build) (Loan, error) {
	releases, err := s.Area(ReleasesArea)
	if err != nil {
		return Loan{}, err
	}
	build, err := s.choosePlatform(ctx, releases, wanted)
	if err != nil {
		return Loan{}, err
	}
	turn := s.turnOf(build)
	turn.Lock()
	defer turn.Unlock()
	giveBack := releases.Hold(build.String())
	path, isCached := releases.Find(build.String())
	if !isCached && !s.Offline {
		err = s.download(ctx, build, releases)
	}
	if err != nil {
		giveBack()
		return Loan{}, err
	}
	return Loan{Build: build, Path: path, Return: giveBack}, nil
}

func (s *Store) turnOf(build Build) *sync.Mutex {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.turns[build] == nil {
		s.turns[build] = new(sync.Mutex)
	}
	return s.turns[build]
}

// RemoveUnattributed deletes the releases and lists that lie in the cache under no registry.
// Nothing says whose bytes they are, so they can never be served.
func (s *Store) RemoveUnattributed() {
	folder := filepath.Join(s.Cache.Folder, ReleasesArea)
	listing, _ := os.ReadDir(folder) // most caches have no such folder
	for _, item := range listing {
		_, isBuild := ParseBuild(item.Name())
		platform, isList := strings.CutPrefix(item.Name(), CatalogsArea+"-")
		isPartial := strings.TrimRight(item.Name(), "0123456789") == "partial-"
		if isBuild || isPartial || isList && (platform == Script || slices.Contains(Platforms, platform)) {
			_ = os.Remove(filepath.Join(folder, item.Name()))
		}
	}
	if len(listing) > 0 {
		_ = os.Remove(folder) // it stays if the user has files of their own in it
	}
}
