package finders

// Verdict is a check's answer.
type Verdict string

// The verdicts.
const (
	Affected       Verdict = "affected" // reading or running found the fault
	Clear          Verdict = "clear"    // it was shown to be absent
	VerdictUnknown Verdict = "unknown"  // it was looked for, and could not be told
	Untested       Verdict = "untested" // only a run can clear it, and none did
)

// Decided reports whether the verdict is affected or clear.
func (v Verdict) Decided() bool { return v == Affected || v == Clear }

// Method says how a finding was reached.
type Method string

// The methods.
const (
	Read     Method = "read"     // from the release's bytes
	Observed Method = "observed" // by running the release in the sandbox
)

// Finding is one check's answer for one release. It holds no reference to the release's bytes.
type Finding struct {
	Check string `json:"check"`
	// Release is the release's version.
	Release  string         `json:"release"`
	Platform string         `json:"platform"`
	Verdict  Verdict        `json:"verdict"`
	Method   Method         `json:"method"`
	Reason   string         `json:"reason"`
	Facts    Facts          `json:"facts"`
	Evidence List[Evidence] `json:"evidence"`
	// Faults tells apart the ways in which a release is affected, in words that hold for any release. One that a baseline lacks is a regression.
	Faults []string `json:"faults,omitempty"`
}

// Conclude gives the finding its verdict.
func (f *Finding) Conclude(verdict Verdict, reason string) { f.Verdict, f.Reason = verdict, reason }

// Add records facts.
func (f *Finding) Add(facts ...Fact) { f.Facts = append(f.Facts, facts...) }

// Cite records evidence, and passes over any that is empty because its code was not found.
func (f *Finding) Cite(evidence ...Evidence) {
	for _, item := range evidence {
		if item != (Evidence{}) {
			f.Evidence = append(f.Evidence, item)
		}
	}
}

// Location is a place in a release.
type Location struct {
	// Module names a module, an asset, or one of a compiled build's lists.
	Module string `json:"module"`
	// Offset counts bytes from the start of a module or asset, and entries in a list.
	Offset int `json:"offset"`
}

// Evidence lets a reader confirm a finding.
type Evidence struct {
	// Note says what the excerpt shows.
	Note string `json:"note"`
	Location
	// Scenario names the recording that the excerpt is from, if it is from one.
	Scenario string `json:"scenario,omitempty"`
	Excerpt  string `json:"excerpt"`
	// Command shows the evidence again.
	Command string `json:"command"`
}
