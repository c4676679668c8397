package timeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/dustin/go-humanize"

	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/history/index"
	"ccassay/internal/library"
	"ccassay/internal/npm"
	"ccassay/internal/parallel"
)

const (
	// downloadsAhead is how many releases are on their way, or wait their turn, while one is read.
	downloadsAhead = 4
	// mostFailuresInARow tells a registry that is down from a release that is broken.
	mostFailuresInARow = 4
)

// filler is one run's work of adding releases to the index.
type filler struct {
	*Archive
	at     location
	writer index.Writer
	// asked is the parts that make a release worth a download. One that is open is read for all.
	asked []part

	// The rest belongs to the goroutine whose turn it is.
	done, all      int
	failures       []error
	failuresInARow int
}

// lacking returns the wanted builds of which a part is missing or out of date.
func (s shelf) lacking(wanted []bool, parts []part) (builds []npm.Build, err error) {
	lacks := make([]bool, len(s.builds))
	for _, p := range parts {
		records, err := s.records(p)
		if err != nil {
			return nil, err
		}
		for i, record := range records {
			lacks[i] = lacks[i] || record == nil
		}
	}
	for i, build := range s.builds {
		if wanted[i] && lacks[i] {
			builds = append(builds, build)
		}
	}
	return builds, nil
}

// fill indexes the builds that can be had. A release that fails does not stop the others, and is among the failures.
func (a *Archive) fill(ctx context.Context, at location, builds []npm.Build, asked []part, mayDownload bool) (failures []error, err error) {
	var cached, missing []npm.Build
	for _, build := range builds {
		if a.isCached(build) {
			cached = append(cached, build)
		} else if mayDownload {
			missing = append(missing, build)
		}
	}
	f := &filler{Archive: a, at: at, writer: index.Writer{Path: at.file()}, asked: asked, all: len(cached) + len(missing)}
	if f.all == 0 {
		return nil, nil
	}
	ctx, stop := npm.Interruptible(ctx)
	defer stop()
	defer f.tidy()
	if err := f.prepare(ctx, missing); err != nil {
		return nil, err
	}
	// The cached ones go first, or the downloads could evict them.
	others, err := f.pipeline(ctx, slices.Concat(cached, missing))
	for len(others) > 0 && err == nil {
		err = f.waitFor(ctx, others[0])
		if err == nil {
			others, err = f.pipeline(ctx, others)
		}
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; %d of %d releases were indexed, and the same command carries on from there", err, f.done, f.all)
	}
	return f.failures, nil
}

func (a *Archive) isCached(build npm.Build) bool {
	releases, err := a.Library.Store.Area(npm.ReleasesArea)
	return err == nil && releases.Has(build.String())
}

// prepare says what will be downloaded, and removes any index of another format.
func (f *filler) prepare(ctx context.Context, missing []npm.Build) error {
	outdated, err := f.remove(f.at, func(name string) bool { return name != f.at.name })
	if len(outdated) > 0 {
		f.Library.Note(otherFormat + ", so it starts again")
	}
	estimate, failure := f.Library.Store.Estimate(ctx, missing)
	size := "the registry does not give their size"
	switch {
	case err != nil || failure != nil:
		return cmp.Or(err, failure)
	case len(missing) == 0:
		f.Library.Note(fmt.Sprintf("releases to index: %d, with no download", f.all))
		return nil
	case estimate.Bytes != nil:
		size = "about " + humanize.Bytes(uint64(*estimate.Bytes))
	}
	f.Library.Note(fmt.Sprintf("releases to index: %d, of which to download: %d (%s). Ctrl-C keeps what is done", f.all, len(missing), size))
	return nil
}

// tidy makes room for what the index has grown by.
func (f *filler) tidy() {
	c := f.Library.Store.Cache
	c.Trim()
	if info, err := os.Stat(f.at.file()); err == nil && info.Size() > c.Limit {
		f.Library.Note("the index alone is larger than CCASSAY_CACHE_MAX, so it will not be kept")
	}
}

// partsToRead returns every part that a build lacks, or none if it has all that were asked for.
func (f *filler) partsToRead(build npm.Build) (lacks []part, err error) {
	err = f.read(f.at, []npm.Build{build}, func(s shelf) error {
		ofRules := slices.DeleteFunc(slices.Clone(f.asked), func(p part) bool { return p.reader != ruleReader })
		for _, p := range append(partsFor(list.Kinds(), f.Checks), ofRules...) {
			records, err := s.records(p)
			if err != nil {
				return err
			}
			if records[0] == nil {
				lacks = append(lacks, p)
			}
		}
		return nil
	})
	isAsked := func(p part) bool {
		return slices.ContainsFunc(f.asked, func(asked part) bool { return asked.name == p.name })
	}
	if err != nil || !slices.ContainsFunc(lacks, isAsked) {
		return nil, err
	}
	return lacks, nil
}

// take indexes a release whose turn it is. It returns only an error that the next release would meet too.
func (f *filler) take(ctx context.Context, build npm.Build, held holding) error {
	failure := held.failure
	if held.lacks != nil && failure == nil {
		var additions []index.Addition
		failure = f.Library.Use(ctx, library.Reference{Published: build}, func(r *release.Release) (err error) {
			additions, err = f.readParts(query.New(&r.Program), held.lacks)
			return err
		})
		if failure == nil {
			if err := f.writer.Add(build.String(), additions); err != nil {
				return fmt.Errorf("indexing %s: %w", build.Argument(), err)
			}
		}
	}
	if failure == nil {
		f.done, f.failuresInARow = f.done+1, 0
		f.Progress(build.Argument(), f.done, f.all)
		return nil
	}
	f.failures, f.failuresInARow = append(f.failures, failure), f.failuresInARow+1
	if f.failuresInARow == mostFailuresInARow || errors.Is(failure, syscall.ENOSPC) {
		return failure
	}
	return nil
}

// readParts returns copies, so that nothing is written unless the release's file stayed whole to the end.
func (f *filler) readParts(b *query.Build, parts []part) ([]index.Addition, error) {
	additions := make([]index.Addition, len(parts))
	return additions, parallel.For(len(parts), func(i int) (err error) {
		addition := parts[i].read(b)
		addition.Part, addition.Record.Layout = parts[i].name, b.Layout
		addition.Record.Rules, err = f.fingerprint(reading{parts[i].reader, b.Layout})
		additions[i] = addition
		return err
	})
}
