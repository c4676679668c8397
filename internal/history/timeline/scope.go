package timeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ccassay/internal/cache"
	"ccassay/internal/library"
	"ccassay/internal/npm"
)

// scope is the releases of a history.
type scope struct {
	// builds is all that are published from its first to its last, so that no span passes over one unseen.
	builds []npm.Build
	// wanted marks those that are to be indexed if they are not.
	wanted []bool
	// mayDownload is false offline, and for a history of whatever is indexed.
	mayDownload bool
	// platform is empty for what npm would install.
	platform string
}

func (a *Archive) scopeOf(ctx context.Context, at location, arguments []string) (scope, error) {
	if len(arguments) == 0 {
		return a.scopeOfIndex(ctx, at)
	}
	references, err := a.Library.ResolvePublished(ctx, arguments...)
	if err != nil {
		return scope{}, err
	}
	var versions []string
	for _, reference := range references {
		if reference.Published.Platform != references[0].Published.Platform {
			return scope{}, fmt.Errorf("%w %s: a history has one platform", library.ErrArgument, reference)
		}
		versions = append(versions, reference.Published.Version)
	}
	s, err := a.scopeAround(ctx, references[0].Published.Platform, versions)
	s.mayDownload = !a.Library.Store.Offline
	for _, version := range versions {
		if err == nil && !slices.ContainsFunc(s.builds, func(build npm.Build) bool { return build.Version == version }) {
			// This fails, and names the neighbours.
			_, err = a.Library.Store.Between(ctx, s.platform, version, version)
		}
	}
	return s, err
}

func (a *Archive) scopeAround(ctx context.Context, platform string, versions []string) (s scope, err error) {
	s.platform = platform
	s.builds, err = a.Library.Store.Published(ctx, platform, slices.MinFunc(versions, npm.CompareVersions), slices.MaxFunc(versions, npm.CompareVersions))
	for _, build := range s.builds {
		s.wanted = append(s.wanted, slices.Contains(versions, build.Version))
	}
	return s, err
}

// scopeOfIndex keeps to one platform, since platforms differ: what npm would install, or else whichever covers more of the index.
func (a *Archive) scopeOfIndex(ctx context.Context, at location) (best scope, err error) {
	indexed, err := indexedAt(at)
	if err != nil {
		return scope{}, err
	}
	versionsOf := map[string][]string{}
	for _, build := range indexed {
		if build.Platform == npm.Script || build.Platform == npm.HostPlatform() {
			versionsOf[""] = append(versionsOf[""], build.Version)
		}
		versionsOf[build.Platform] = append(versionsOf[build.Platform], build.Version)
	}
	most := 0
	for _, platform := range slices.Concat([]string{""}, npm.Platforms) {
		if len(versionsOf[platform]) <= most {
			continue
		}
		s, failure := a.scopeAround(ctx, platform, versionsOf[platform])
		covered := 0
		for i, build := range s.builds {
			s.wanted[i] = slices.Contains(indexed, build)
			if s.wanted[i] {
				covered++
			}
		}
		err = cmp.Or(err, failure)
		if covered > most {
			best, most = s, covered
		}
	}
	if most > 0 {
		return best, nil
	}
	cause := "no release is indexed yet"
	if slices.ContainsFunc(at.area.Entries(), func(entry cache.Entry) bool { return entry.Name != at.name }) {
		cause = otherFormat
	}
	return scope{}, cmp.Or(err, errors.New(cause+"; name a range, as in: ccassay history 2.1.68..2.1.97"))
}

// argument names the releases from one index of builds to another.
func (s scope) argument(first, last int) string {
	end := npm.Build{Version: s.builds[last].Version, Platform: s.platform}.String()
	if first == last {
		return end
	}
	return s.builds[first].Version + ".." + end
}
