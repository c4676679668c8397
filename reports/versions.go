package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ccassay/internal/npm"
	"ccassay/internal/release"
)

// Versions lays out one row a version, oldest first, and then the installs.
func Versions(survey release.Survey) Document {
	cached, installed := map[string][]string{}, map[string][]string{}
	versions := slices.Clone(survey.Published)
	for _, entry := range survey.Cached {
		cached[entry.Version], versions = append(cached[entry.Version], entry.Platform), append(versions, entry.Version)
	}
	var notes Bullets
	for _, install := range survey.Installed {
		installed[install.Version] = append(installed[install.Version], install.Method)
		version := install.Version
		if version == "" {
			version = "unknown version (" + install.Reason + ")"
		} else {
			versions = append(versions, version)
		}
		notes = append(notes, Paragraph{Say("installed, " + install.Method + ": " + version + " at "), Quote(install.Path)})
	}
	slices.SortFunc(versions, npm.CompareVersions)
	table := Table{Header: []string{"version", "published", "cached", "installed"}}
	for _, version := range slices.Compact(versions) {
		table.Rows = append(table.Rows, []Span{
			Say(version), Say(publishedState(survey, version)), Say(strings.Join(cached[version], " ")), Say(strings.Join(installed[version], " ")),
		})
	}
	if survey.PublishedError != "" {
		notes = append(notes, Paragraph{{Text: "what is published is unknown: " + survey.PublishedError, Style: Unsure}})
	}
	if notes == nil {
		return Document{table}
	}
	return Document{table, notes}
}

func publishedState(survey release.Survey, version string) string {
	switch {
	case survey.PublishedError != "":
		return "?"
	case version == survey.Latest:
		return "latest"
	case slices.Contains(survey.Published, version):
		return "yes"
	}
	return "no"
}

// Cache lays out the cache's entries and size.
func Cache(report release.CacheReport) Document {
	table := Table{Header: []string{"release", "size", "last used"}, Numeric: true}
	for _, entry := range report.Entries {
		table.Rows = append(table.Rows, []Span{Say(entry.Argument()), Say(byteSize(entry.Size)), Say(entry.LastUsed.Format(time.DateOnly))})
	}
	return Document{table, cacheSummary(report)}
}

// CacheCleaned says what was removed.
func CacheCleaned(report release.CacheReport) Document {
	freed := int64(0)
	for _, entry := range report.Removed {
		freed += entry.Size
	}
	removed := Say(fmt.Sprintf("Removed %s (%s). ", Plural(len(report.Removed), "release"), byteSize(freed)))
	return Document{append(Paragraph{removed}, cacheSummary(report)...)}
}

func cacheSummary(report release.CacheReport) Paragraph {
	summary := fmt.Sprintf("%s, %s of at most %s, in ", Plural(len(report.Entries), "release"), byteSize(report.Bytes), byteSize(report.Limit))
	return Paragraph{Say(summary), Quote(report.Folder)}
}
