// Package check says whether releases have known faults. A check can read a
// release's bytes, judge recordings of its runs, or both; this package runs
// checks, settles their two answers into one, and holds them against a baseline.
package check

import (
	"cmp"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/finders/recording"
	"ccassay/internal/choose"
	"ccassay/internal/quote"
)

// Check decides whether a release has one fault. Read and Observe fill in a finding
// and conclude it, or return why they cannot tell. At least one of them is set.
type Check struct {
	ID string `json:"check"`
	// The next four are the text of check --explain and of reports.
	Fault      string `json:"fault"`
	Who        string `json:"who"`
	Cost       string `json:"cost"`
	Workaround string `json:"workaround"`

	// Symptom marks a check that is named for what users see. Reading can find its known causes, but only a run can clear it.
	Symptom bool `json:"-"`

	Read func(*query.Build, *finders.Finding) finders.Unknown `json:"-"`
	// Traces are strings to report on where a build has no source and Read cannot tell.
	Traces []string `json:"-"`

	// Scenarios names what Observe needs played.
	Scenarios []string `json:"-"`
	// Observe gets a whole recording of each of Scenarios, in order. Where the release
	// gave no occasion for the fault, it concludes that the check is untested.
	Observe func([]*recording.Recording, *finders.Finding) finders.Unknown `json:"-"`
}

// Set is checks in the order in which they are shown.
type Set []Check

// IDs returns the ID of each check.
func (s Set) IDs() []string {
	ids := make([]string, len(s))
	for i, check := range s {
		ids[i] = check.ID
	}
	return ids
}

// Only returns the checks with those IDs, and all of them for none.
func (s Set) Only(ids ...string) (Set, error) { return choose.Named("check", s, s.IDs(), ids) }

// Scenarios returns what the checks need played, each once.
func (s Set) Scenarios() []string {
	var names []string
	for _, check := range s {
		names = append(names, check.Scenarios...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Explanation is the result of check --explain.
type Explanation struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Checks   finders.List[Check]            `json:"checks"`
}

func (c Check) blank(release finders.Identity, method finders.Method) finders.Finding {
	return finders.Finding{Check: c.ID, Release: release.Version, Platform: release.Platform, Method: method}
}

const needsRun = "Only running the release can clear it."

// Reading gives the verdict that a build's bytes allow.
func (c Check) Reading(b *query.Build) finders.Finding {
	finding := c.blank(b.Identity, finders.Read)
	if c.Read == nil {
		finding.Conclude(finders.Untested, needsRun)
		return finding
	}
	switch unknown := c.Read(b, &finding); {
	case unknown != "":
		finding.Conclude(finders.VerdictUnknown, "Could not tell: "+string(unknown)+".")
		c.addTraces(b, &finding)
	case c.Symptom && finding.Verdict == finders.Clear:
		finding.Conclude(finders.Untested, finding.Reason+" "+needsRun)
	}
	return finding
}

func (c Check) addTraces(b *query.Build, finding *finders.Finding) {
	if b.Basis() != query.BasisStrings || len(c.Traces) == 0 {
		return
	}
	traces := b.Traces(c.Traces...)
	if traces.Unreadable != "" {
		finding.Reason = "Could not tell: " + string(traces.Unreadable) + "."
		return
	}
	absent := finders.ListFact("strings_absent", traces.Missing)
	if b.Incomplete() != "" {
		absent = finders.UnknownFact(absent.Name, "this build does not list every string")
	}
	finding.Add(finders.ListFact("strings_found", traces.Found), absent)
	finding.Cite(traces.Evidence...)
}

// Observation gives the verdict that recordings allow, which are listed by scenario. It is a pure function of them.
func (c Check) Observation(release finders.Identity, recordings map[string]*recording.Recording) finders.Finding {
	finding := c.blank(release, finders.Observed)
	if c.Observe == nil {
		finding.Conclude(finders.Untested, "The probe does not test this.")
		return finding
	}
	var needed []*recording.Recording
	for _, scenario := range c.Scenarios {
		played := recordings[scenario]
		if played == nil {
			finding.Conclude(finders.Untested, "The scenario "+scenario+" was not played.")
			return finding
		}
		if played.Failure != "" {
			finding.Conclude(finders.VerdictUnknown, played.Failure)
			return finding
		}
		needed = append(needed, played)
	}
	if unknown := c.Observe(needed, &finding); unknown != "" {
		finding.Conclude(finders.VerdictUnknown, quote.Capitalised(string(unknown))+".")
	}
	for i := range finding.Evidence {
		finding.Evidence[i].Command = cmp.Or(finding.Evidence[i].Command, quote.Command("probe", release.Argument, "--keep", "requests"))
	}
	return finding
}
