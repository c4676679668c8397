package layout

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"ccassay/internal/library"
	"ccassay/internal/npm"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// Versions lays out one row a version, oldest first, and then the installs.
func Versions(survey library.Survey) doc.Document {
	cached, installed := map[string][]string{}, map[string][]string{}
	versions := slices.Clone(survey.Published)
	for _, entry := range survey.Cached {
		cached[entry.Version], versions = append(cached[entry.Version], entry.Platform), append(versions, entry.Version)
	}
	notes := deprecations(survey)
	for _, install := range survey.Installed {
		installed[install.Version] = append(installed[install.Version], install.Method)
		version := install.Version
		if version == "" {
			version = "unknown version (" + install.Reason + ")"
		} else {
			versions = append(versions, version)
		}
		notes = append(notes, doc.Paragraph{doc.Say("installed, " + install.Method + ": " + version + " at "), doc.Quote(install.Path)})
	}
	slices.SortFunc(versions, npm.CompareVersions)
	table := doc.Table{Header: []string{"version", "published", "cached", "installed"}}
	for _, version := range slices.Compact(versions) {
		table.Rows = append(table.Rows, []doc.Span{
			doc.Say(version), doc.Say(publishedState(survey, version)), doc.Say(strings.Join(cached[version], " ")), doc.Say(strings.Join(installed[version], " ")),
		})
	}
	if survey.PublishedError != "" {
		notes = append(notes, doc.Paragraph{{Text: "what is published is unknown: " + survey.PublishedError, Style: doc.Unsure}})
	}
	if notes == nil {
		return doc.Document{table}
	}
	return doc.Document{table, notes}
}

// publishedState is the version's tags and whether it is deprecated or, with neither, whether it is published.
func publishedState(survey library.Survey, version string) string {
	var marks []string
	for _, tag := range slices.Sorted(maps.Keys(survey.Tags)) {
		if survey.Tags[tag] == version {
			marks = append(marks, tag)
		}
	}
	if survey.Deprecated[version] != "" {
		marks = append(marks, "deprecated")
	}
	switch {
	case survey.PublishedError != "":
		return "?"
	case marks != nil:
		return strings.Join(marks, " ")
	case slices.Contains(survey.Published, version):
		return "yes"
	}
	return "no"
}

// deprecations gives each warning once, as a publisher often gives the same one to many versions.
func deprecations(survey library.Survey) (notes doc.Bullets) {
	var warnings []string
	versions := map[string][]string{}
	for _, version := range slices.SortedFunc(maps.Keys(survey.Deprecated), npm.CompareVersions) {
		warning := survey.Deprecated[version]
		if versions[warning] == nil {
			warnings = append(warnings, warning)
		}
		versions[warning] = append(versions[warning], version)
	}
	for _, warning := range warnings {
		notes = append(notes, doc.Paragraph{doc.Say("deprecated, " + strings.Join(versions[warning], ", ") + ": "), doc.Quote(warning)})
	}
	return notes
}

// Cache lays out the cached releases, the derived data and the size of both.
func Cache(report library.CacheReport) doc.Document {
	row := func(name string, size int64, lastUsed time.Time) []doc.Span {
		return []doc.Span{doc.Say(name), doc.Say(reports.ByteSize(size)), doc.Say(lastUsed.Format(time.DateOnly))}
	}
	releases := doc.Table{Header: []string{"release", "size", "last used"}, Numeric: true}
	for _, entry := range report.Entries {
		name := entry.Argument()
		if report.Registry != "" && entry.Registry != report.Registry {
			name += " (another registry's)"
		}
		releases.Rows = append(releases.Rows, row(name, entry.Bytes, entry.LastUsed))
	}
	if len(report.Derived) == 0 {
		return doc.Document{releases, cacheSummary(report)}
	}
	derived := doc.Table{Header: []string{"derived data", "size", "last used"}, Numeric: true}
	for _, area := range report.Derived {
		holds := doc.Plural(area.Entries, "item")
		if count := len(area.Indexed); count > 0 {
			holds = fmt.Sprintf("index of %s, %s to %s", doc.Plural(count, "release"), area.Indexed[0].Version, area.Indexed[count-1].Version)
		}
		derived.Rows = append(derived.Rows, row(area.Name+" ("+holds+")", area.Bytes, area.LastUsed))
	}
	return doc.Document{releases, derived, cacheSummary(report)}
}

// CacheCleaned says what was removed.
func CacheCleaned(report library.CacheReport) doc.Document {
	removed := doc.Say(fmt.Sprintf("Removed %s (%s). ", contents(report.Removed, report.RemovedDerived), reports.ByteSize(report.RemovedBytes)))
	return doc.Document{append(doc.Paragraph{removed}, cacheSummary(report)...)}
}

func cacheSummary(report library.CacheReport) doc.Paragraph {
	summary := fmt.Sprintf("%s, %s of at most %s, in ", contents(report.Entries, report.Derived), reports.ByteSize(report.Bytes), reports.ByteSize(report.Limit))
	return doc.Paragraph{doc.Say(summary), doc.Quote(report.Folder)}
}

func contents(releases []library.CachedRelease, derived []library.DerivedArea) string {
	if len(derived) == 0 {
		return doc.Plural(len(releases), "release")
	}
	return doc.Plural(len(releases), "release") + " and derived data"
}
