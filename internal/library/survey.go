package library

import (
	"context"
	"maps"
	"slices"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/npm"
)

// Survey is the result of versions: what is published, cached and installed.
type Survey struct {
	// Releases identifies the installed copies that could be read.
	Releases finders.List[finders.Identity] `json:"releases"`
	// Published is null when the registry could not be asked, and PublishedError then says why.
	Published      []string `json:"published"`
	PublishedError string   `json:"published_error,omitempty"`
	Latest         string   `json:"latest,omitempty"`
	// Tags maps each of the registry's tags to its version, and Deprecated a version to its publisher's warning. Both are null if Published is.
	Tags       map[string]string           `json:"tags"`
	Deprecated map[string]string           `json:"deprecated"`
	Cached     finders.List[CachedRelease] `json:"cached"`
	Installed  finders.List[InstallInfo]   `json:"installed"`
}

// InstallInfo is an install with the version that its bytes give.
type InstallInfo struct {
	Install
	Version string `json:"version"`
	// Reason says why Version is empty.
	Reason string `json:"reason,omitempty"`
}

// Survey lists the releases, only those within the given ranges if there are any.
func (l *Library) Survey(ctx context.Context, ranges []string) (Survey, error) {
	var survey Survey
	within, err := l.ResolvePublished(ctx, ranges...)
	if err != nil {
		return survey, err
	}
	excluded := func(version string) bool {
		return len(within) > 0 && !slices.ContainsFunc(within, func(r Reference) bool { return r.Published.Version == version })
	}
	catalog, err := l.Store.Catalog(ctx, npm.Script)
	if err != nil {
		survey.PublishedError = err.Error()
	} else {
		survey.Published, survey.Deprecated = slices.DeleteFunc(slices.Clone(catalog.Versions), excluded), maps.Clone(catalog.Deprecated)
		survey.Latest, survey.Tags = catalog.Tags[npm.TagLatest], catalog.Tags
		maps.DeleteFunc(survey.Deprecated, func(version, _ string) bool { return excluded(version) })
	}
	survey.Cached = slices.DeleteFunc(l.Cached(), func(cached CachedRelease) bool { return excluded(cached.Version) })
	for _, install := range Installs(l.Getenv) {
		info := InstallInfo{Install: install}
		err := l.Use(ctx, Reference{Path: install.Path}, func(r *release.Release) error {
			info.Version, survey.Releases = r.Version, append(survey.Releases, r.Identity)
			return nil
		})
		if err != nil {
			info.Reason = err.Error()
		} else if info.Version == "" {
			info.Reason = "the file does not state a version"
		}
		survey.Installed = append(survey.Installed, info)
	}
	return survey, nil
}
