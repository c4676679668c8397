package library

import (
	"context"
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
	Published      []string                  `json:"published"`
	PublishedError string                    `json:"published_error,omitempty"`
	Latest         string                    `json:"latest,omitempty"`
	Cached         finders.List[npm.Entry]   `json:"cached"`
	Installed      finders.List[InstallInfo] `json:"installed"`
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
	if catalog, err := l.Store.Catalog(ctx, npm.Script); err != nil {
		survey.PublishedError = err.Error()
	} else {
		survey.Published, survey.Latest = slices.DeleteFunc(slices.Clone(catalog.Versions), excluded), catalog.Latest
	}
	cached, err := l.Store.Cache.Entries()
	survey.Cached = slices.DeleteFunc(cached, func(entry npm.Entry) bool { return excluded(entry.Version) })
	for _, install := range Installs(l.Getenv) {
		info := InstallInfo{Install: install, Reason: "the file does not state a version"}
		failure := l.Use(ctx, Reference{Path: install.Path}, func(r *release.Release) error {
			info.Version, survey.Releases = r.Version, append(survey.Releases, r.Identity)
			return nil
		})
		if failure != nil {
			info.Reason = failure.Error()
		} else if info.Version != "" {
			info.Reason = ""
		}
		survey.Installed = append(survey.Installed, info)
	}
	return survey, err
}

// CacheReport is the result of cache and cache clean.
type CacheReport struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Folder   string                         `json:"folder"`
	Limit    int64                          `json:"limit_bytes"`
	Bytes    int64                          `json:"bytes"`
	Entries  finders.List[npm.Entry]        `json:"entries"`
	Removed  finders.List[npm.Entry]        `json:"removed"`
}

// CacheReport lists the cache.
func (l *Library) CacheReport() (CacheReport, error) {
	entries, err := l.Store.Cache.Entries()
	report := CacheReport{Folder: l.Store.Cache.Folder, Limit: l.Store.Cache.Limit, Entries: entries}
	for _, entry := range entries {
		report.Bytes += entry.Size
	}
	return report, err
}

// CleanCache removes the named versions, or all. A bare version means every platform.
func (l *Library) CleanCache(ctx context.Context, arguments []string) (CacheReport, error) {
	named, err := l.ResolvePublished(ctx, arguments...)
	if err != nil {
		return CacheReport{}, err
	}
	removed, err := l.Store.Cache.Remove(func(entry npm.Entry) bool {
		return len(arguments) == 0 || slices.ContainsFunc(named, func(r Reference) bool {
			return r.Published == entry.Build || r.Published == npm.Build{Version: entry.Version}
		})
	})
	if err != nil {
		return CacheReport{}, err
	}
	report, err := l.CacheReport()
	report.Removed = removed
	return report, err
}
