package npm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/dustin/go-humanize"

	"ccassay/internal/parallel"
)

// Estimate is what opening a set of builds would download.
type Estimate struct {
	// Missing counts the builds that are not cached.
	Missing int
	// Bytes is the size of their tarballs. It is nil if the registry does not give sizes.
	Bytes *int64
	// Sampled says that Bytes is scaled up from some of the builds, spread over the set.
	Sampled bool
}

// Estimate downloads no tarball. It fails if one of the builds cannot be had.
func (s *Store) Estimate(ctx context.Context, wanted []Build) (Estimate, error) {
	missing, err := s.missing(ctx, wanted)
	if err != nil {
		return Estimate{}, err
	}
	return s.estimate(ctx, missing), nil
}

// Prepare fails before any download if one of the builds cannot be had, and
// announces a large download. It returns how many builds are not cached.
func (s *Store) Prepare(ctx context.Context, wanted []Build) (int, error) {
	const large = 200 << 20
	missing, err := s.missing(ctx, wanted)
	if len(missing) <= 1 {
		return len(missing), err
	}
	size := s.estimate(ctx, missing).Bytes
	switch {
	case size == nil:
		s.Note(fmt.Sprintf("downloading %d releases; the registry does not give their size", len(missing)))
	case *size >= large:
		s.Note(fmt.Sprintf("downloading %d releases, about %s; the cache keeps at most %s",
			len(missing), humanize.Bytes(uint64(*size)), humanize.Bytes(uint64(s.Cache.Limit))))
	}
	return len(missing), nil
}

// missing marks the cached builds as used, so that the downloads evict others first.
func (s *Store) missing(ctx context.Context, wanted []Build) (missing []Build, err error) {
	for _, each := range wanted {
		releases, err := s.Area(ReleasesArea)
		if err != nil {
			return nil, err
		}
		build, err := s.choosePlatform(ctx, releases, each)
		if err != nil {
			return nil, err
		}
		_, isCached := releases.Find(build.String())
		if isCached || s.Offline || slices.Contains(missing, build) {
			continue
		}
		if _, err := s.sourceOf(ctx, build); err != nil {
			return nil, err
		}
		missing = append(missing, build)
	}
	return missing, nil
}

func (s *Store) estimate(ctx context.Context, missing []Build) Estimate {
	const mostSamples, atOnce = 16, 8
	sizes := make([]int64, min(mostSamples, len(missing)))
	err := parallel.Limited(atOnce, len(sizes), func(i int) (err error) {
		// Each sample is the middle of its share of the set.
		sizes[i], err = s.sizeOf(ctx, missing[(2*i+1)*len(missing)/(2*len(sizes))])
		return err
	})
	estimate := Estimate{Missing: len(missing), Sampled: len(sizes) < len(missing)}
	if err != nil {
		return estimate
	}
	estimate.Bytes = new(int64)
	for _, size := range sizes {
		*estimate.Bytes += size * int64(len(missing)) / int64(len(sizes))
	}
	return estimate
}

func (s *Store) sizeOf(ctx context.Context, build Build) (size int64, err error) {
	from, err := s.sourceOf(ctx, build)
	if err != nil {
		return 0, err
	}
	once := Patience{Silence: s.Patience.Silence, Attempts: 1}
	err = from.client.request(ctx, once, http.MethodHead, from.address, func(_ io.Reader, length int64) error {
		size = length
		return nil
	})
	if err == nil && size <= 0 {
		return 0, errors.New("the registry gives no size")
	}
	return size, err
}
