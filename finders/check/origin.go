package check

import (
	"slices"

	"ccassay/finders/query"
	"ccassay/finders/recording"
)

// Origin is the rule from which a check was made, where it was loaded from a file.
type Origin struct {
	// Source is what --rules takes to load it again.
	Source string `json:"source"`
	// Text is the rule, in YAML.
	Text string `json:"text"`
	// Digest changes whenever the file does, so that a verdict which is kept under it cannot go stale.
	Digest string `json:"digest"`
	// NeedsBaseline is set where the rule compares a release with another.
	NeedsBaseline bool `json:"needs_baseline"`
}

// Material is all that is known of a release once it has been run.
type Material struct {
	Build *query.Build
	// Recordings is by scenario. One can be missing, skipped or cut short.
	Recordings map[string]*recording.Recording
	// Baseline is nil unless one was run. The baseline itself is held against its own recordings.
	Baseline *recording.Set
}

// Flags returns what a command needs in order to know of the checks.
func (s Set) Flags() (flags []string) {
	var sources []string
	for _, c := range s {
		if c.Origin != nil && !slices.Contains(sources, c.Origin.Source) {
			sources, flags = append(sources, c.Origin.Source), append(flags, "--rules", c.Origin.Source)
		}
	}
	return flags
}

// NeedsBaseline reports whether a rule among the checks compares a release with another.
func (s Set) NeedsBaseline() bool {
	return slices.ContainsFunc(s, func(c Check) bool { return c.Origin != nil && c.Origin.NeedsBaseline })
}

// Rules returns the checks that were loaded from files.
func (s Set) Rules() Set {
	return slices.DeleteFunc(slices.Clone(s), func(c Check) bool { return c.Origin == nil })
}
