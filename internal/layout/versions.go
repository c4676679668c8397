package layout

import (
	"fmt"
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
	var notes doc.Bullets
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

func publishedState(survey library.Survey, version string) string {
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
func Cache(report library.CacheReport) doc.Document {
	table := doc.Table{Header: []string{"release", "size", "last used"}, Numeric: true}
	for _, entry := range report.Entries {
		table.Rows = append(table.Rows, []doc.Span{doc.Say(entry.Argument()), doc.Say(reports.ByteSize(entry.Size)), doc.Say(entry.LastUsed.Format(time.DateOnly))})
	}
	return doc.Document{table, cacheSummary(report)}
}

// CacheCleaned says what was removed.
func CacheCleaned(report library.CacheReport) doc.Document {
	freed := int64(0)
	for _, entry := range report.Removed {
		freed += entry.Size
	}
	removed := doc.Say(fmt.Sprintf("Removed %s (%s). ", doc.Plural(len(report.Removed), "release"), reports.ByteSize(freed)))
	return doc.Document{append(doc.Paragraph{removed}, cacheSummary(report)...)}
}

func cacheSummary(report library.CacheReport) doc.Paragraph {
	summary := fmt.Sprintf("%s, %s of at most %s, in ", doc.Plural(len(report.Entries), "release"), reports.ByteSize(report.Bytes), reports.ByteSize(report.Limit))
	return doc.Paragraph{doc.Say(summary), doc.Quote(report.Folder)}
}
