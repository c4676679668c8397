// Package library finds the releases that arguments name: published versions, ranges, installs and paths.
package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"ccassay/finders/release"
	"ccassay/internal/npm"
	"ccassay/internal/parallel"
)

// Library opens whatever a RELEASE argument can name.
type Library struct {
	Store  *npm.Store
	Getenv func(string) string
	// Note tells the user something that is not part of the result.
	Note func(string)
}

// With opens the one release that argument names, for as long as work runs.
func (l *Library) With(ctx context.Context, argument string, work func(*release.Release) error) error {
	references, err := l.Resolve(ctx, argument)
	if err != nil {
		return err
	}
	if len(references) != 1 {
		return fmt.Errorf("%w %s: it names %d releases, and one is needed here", ErrArgument, argument, len(references))
	}
	return l.Use(ctx, references[0], work)
}

// Use opens a release, downloading it if need be, for as long as work runs.
func (l *Library) Use(ctx context.Context, reference Reference, work func(*release.Release) error) error {
	r, done, err := l.open(ctx, reference)
	if done != nil {
		defer done()
	}
	if err != nil {
		return err
	}
	graphs := l.graphsOf(r)
	defer graphs.close()
	r.Cache = graphs
	err = parallel.Guard(func() error { return work(r) })
	if errors.Is(err, parallel.ErrFileChanged) || r.Shrunk() {
		err = fmt.Errorf("%s: %w", reference, parallel.ErrFileChanged)
	}
	return errors.Join(err, r.Close())
}

// open returns, with the release, what gives back the cache's file.
func (l *Library) open(ctx context.Context, reference Reference) (r *release.Release, done func(), err error) {
	switch {
	case reference.Path == "":
		return l.openPublished(ctx, reference)
	case reference.Path == wordInstalled:
		r, err = l.openInstalled()
		return r, nil, err
	case npm.IsTarball(reference.Path):
		r, done, err = l.openTarball(ctx, reference.Path)
	default:
		r, err = release.Open(reference.Path)
	}
	if err == nil && namesUser(r.Argument, l.Getenv) {
		r.NameAfterPlaceholder("FILE")
	}
	return r, done, err
}

func (l *Library) openPublished(ctx context.Context, reference Reference) (r *release.Release, done func(), err error) {
	loan, err := l.Store.Borrow(ctx, reference.Published)
	if err != nil {
		return nil, nil, err
	}
	shortcuts, err := l.shortcutsOf(loan)
	done = func() {
		shortcuts.close()
		loan.Return()
	}
	if err == nil {
		r, err = release.OpenVerified(loan.Path, shortcuts)
	}
	if err == nil {
		err = closeUnlessVersion(r, loan.Build.Version)
	}
	if err != nil {
		return nil, done, fmt.Errorf("%s: %w (to download it again: ccassay cache clean %[1]s)", reference, err)
	}
	// Platforms differ, so a command that is repeated on another machine must name this one.
	r.Label, r.Argument = reference.String(), loan.Build.Argument()
	// A compiled image of an unknown format hides the version, and then the registry's stands in.
	r.Version = cmp.Or(r.Version, loan.Build.Version)
	return r, done, nil
}

func (l *Library) openTarball(ctx context.Context, path string) (r *release.Release, done func(), err error) {
	loan, err := l.Store.Unpack(ctx, path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	r, err = release.OpenFile(loan.Path)
	if err == nil {
		err = closeUnlessVersion(r, loan.Build.Version, npm.VersionInName(path))
	}
	if err != nil {
		return nil, loan.Return, fmt.Errorf("%s: %w", path, err)
	}
	r.NameAfterFile(path)
	return r, loan.Return, nil
}

// closeUnlessVersion fails if the program states another version than its package goes by. An empty one claims nothing.
func closeUnlessVersion(r *release.Release, claims ...string) error {
	for _, claimed := range claims {
		if r.Version != "" && claimed != "" && r.Version != claimed {
			return errors.Join(fmt.Errorf("the tarball goes by version %s, but holds %s", claimed, r.Version), r.Close())
		}
	}
	return nil
}

// Map applies work to each release that the arguments name, and returns the results in order.
func Map[Result any](ctx context.Context, l *Library, arguments []string, work func(*release.Release) (Result, error)) ([]Result, error) {
	references, err := l.Resolve(ctx, arguments...)
	if err != nil {
		return nil, err
	}
	return MapReferences(ctx, l, references, work)
}

// Estimate says how much opening the releases would download, without downloading them.
func (l *Library) Estimate(ctx context.Context, references []Reference) (npm.Estimate, error) {
	return l.Store.Estimate(ctx, publishedBuilds(references))
}

func publishedBuilds(references []Reference) (builds []npm.Build) {
	for _, reference := range references {
		if reference.Path == "" {
			builds = append(builds, reference.Published)
		}
	}
	return builds
}

// MapReferences downloads several releases at once but works on one at a time,
// so that memory does not grow with their number.
func MapReferences[Result any](ctx context.Context, l *Library, references []Reference, work func(*release.Release) (Result, error)) ([]Result, error) {
	const parallelDownloads, openAhead = 4, 2
	missing, err := l.Store.Prepare(ctx, publishedBuilds(references))
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(references))
	var working sync.Mutex
	err = parallel.Limited(max(min(missing, parallelDownloads), openAhead), len(references), func(i int) error {
		return l.Use(ctx, references[i], func(r *release.Release) (err error) {
			working.Lock()
			defer working.Unlock()
			results[i], err = work(r)
			return err
		})
	})
	return results, err
}
