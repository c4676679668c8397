package check

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/finders/recording"
	"ccassay/finders/requests"
	"ccassay/internal/parallel"
)

// Report is what the checks found in one release. It holds no reference to the release's bytes.
type Report struct {
	Release finders.Identity
	// Findings has one finding for each check, in order.
	Findings []finders.Finding
	// Header is nil unless it was asked for.
	Header *Header
	// Probe is nil unless the release was to be run.
	Probe         *Probe
	Disagreements []Disagreement
}

// Header describes a release's billing header, without a verdict.
type Header struct {
	// Release is the release's version.
	Release  string `json:"release"`
	Platform string `json:"platform"`
	// Fields is empty where there is no header or the fact "fields" is unknown.
	Fields   finders.List[HeaderField]      `json:"fields"`
	Facts    finders.Facts                  `json:"facts"`
	Note     string                         `json:"note"`
	Evidence finders.List[finders.Evidence] `json:"evidence"`
}

// HeaderField is one name=value of the billing header.
type HeaderField struct {
	Name string `json:"name"`
	// When is "always", or the condition in JavaScript with minified names replaced.
	When string `json:"when"`
}

// Probe is what running one release showed.
type Probe struct {
	Release  string `json:"release"`
	Platform string `json:"platform"`
	// NotRun says why this machine could not run the release.
	NotRun string `json:"not_run,omitempty"`
	// Findings leaves out the checks that the run did not test.
	Findings finders.List[finders.Finding] `json:"findings"`
	Facts    finders.Facts                 `json:"facts"`
	Limits   finders.List[string]          `json:"limits"`
	// Notes say what the requests cost without being at fault.
	Notes         finders.List[string]    `json:"notes"`
	Configuration recording.Configuration `json:"configuration"`
	// FirstRequest is what the release sends by its own defaults. It is nil unless the scenario short was played.
	FirstRequest *requests.Summary `json:"-"`
	// Baseline is what the baseline recorded, if there is one and it was run.
	Baseline *recording.Set `json:"-"`
}

// Disagreement is a check to which reading and running gave opposite verdicts.
type Disagreement struct {
	Check    string          `json:"check"`
	Release  string          `json:"release"`
	Platform string          `json:"platform"`
	Read     finders.Finding `json:"read"`
	Observed finders.Finding `json:"observed"`
}

// Read reads a build for every check.
func (s Set) Read(b *query.Build) Report {
	report := Report{Release: b.Identity, Findings: make([]finders.Finding, len(s))}
	parallel.Each(len(s), func(i int) { report.Findings[i] = s[i].Reading(b) })
	return report
}

// Observe judges recordings for every check, and settles each verdict with the one that was read.
// run says what else the probe saw, or why there are no recordings.
func (s Set) Observe(b *query.Build, read Report, run Probe, recordings map[string]*recording.Recording) Report {
	report := read
	report.Findings, report.Probe = slices.Clone(read.Findings), &run
	run.Release, run.Platform = read.Release.Version, read.Release.Platform
	observations := make([]finders.Finding, len(s))
	parallel.Each(len(s), func(i int) { observations[i] = s[i].Observation(b, run, recordings) })
	for i, check := range s {
		observed := observations[i]
		if run.NotRun != "" {
			observed.Conclude(finders.Untested, "The release could not be run here.")
		}
		// Other reasons than a run that gave no occasion are in the settled finding.
		if played, _, _ := check.pick(recordings); played != nil && check.Weigh == nil {
			run.Facts = slices.Concat(run.Facts, check.WhyUntested(observed))
		}
		if observed.Verdict != finders.Untested {
			run.Findings = append(run.Findings, observed)
		}
		reading := read.Findings[i]
		report.Findings[i] = settle(reading, observed)
		if check.Weigh != nil && observed.Verdict != finders.Untested { // it has weighed the reading too
			report.Findings[i] = observed
		}
		if reading.Verdict.Decided() && observed.Verdict.Decided() && reading.Verdict != observed.Verdict {
			report.Disagreements = append(report.Disagreements, Disagreement{check.ID, run.Release, run.Platform, reading, observed})
		}
	}
	return report
}

// settle lets a verdict outrank none, and a fault that either method found outrank the other's clear:
// reading sees paths that no scenario takes, and running sees faults that no check knows.
func settle(read, observed finders.Finding) finders.Finding {
	switch {
	case read.Verdict == finders.Affected:
		read.Faults = slices.Concat(read.Faults, observed.Faults)
		return read
	case observed.Verdict == finders.Affected:
		return observed
	case read.Verdict == finders.Clear:
		return read
	case observed.Verdict == finders.Clear, read.Verdict == finders.Untested && observed.Verdict == finders.VerdictUnknown:
		return observed
	case read.Reason == needsRun:
		read.Reason = observed.Reason
	case observed.Verdict == finders.VerdictUnknown:
		read.Reason += " Nor could the probe: " + observed.Reason
	default:
		read.Reason += " " + observed.Reason
	}
	return read
}
