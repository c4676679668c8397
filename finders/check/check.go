// Package check says whether releases have known faults. A check can read a
// release's bytes, judge recordings of its runs, or both; this package runs
// checks, settles their two answers into one, and holds them against a baseline.
package check

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/choose"
)

// Check decides whether a release has one fault. Read and Observe fill in a finding
// and conclude it, or return why they cannot tell. At least one way is set.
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

	// Scenarios names what Observe needs played: built-in scenarios, or those of Own.
	Scenarios []string             `json:"-"`
	Own       []*scenario.Scenario `json:"-"`
	// Script is the text of the scenario that the check is about, if there is one such.
	Script string `json:"scenario,omitempty"`
	// AllPlayed gives Observe every recording of a built-in scenario, those of Scenarios first, even if they have failures or were skipped.
	AllPlayed bool `json:"-"`
	// Observe gets a whole recording of each of Scenarios, in order. Where the release
	// gave no occasion for the fault, it concludes that the check is untested.
	Observe func([]*recording.Recording, *finders.Finding) finders.Unknown `json:"-"`
	// Weigh can take the place of Observe, for a check that needs more than whole recordings of its own release.
	Weigh func(Material, *finders.Finding) finders.Unknown `json:"-"`

	// Origin is nil for a check that was not loaded from a file.
	Origin *Origin `json:"rule,omitempty"`
}

// RunPrefix starts the ID of the check that holds a scenario to the rule of the prompt cache.
const RunPrefix = "run/"

// IsRun reports whether an ID is that of such a check.
func IsRun(id string) bool { return strings.HasPrefix(id, RunPrefix) }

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
func (s Set) Scenarios() ([]*scenario.Scenario, error) {
	var names []string
	own := map[string]*scenario.Scenario{}
	for _, check := range s {
		names = append(names, check.Scenarios...)
		for _, brought := range check.Own {
			other, isTaken := own[brought.Name]
			if isTaken && other.Digest() != brought.Digest() {
				return nil, fmt.Errorf("two different scenarios are named %s", brought.Name)
			}
			own[brought.Name] = brought
		}
	}
	var needed []*scenario.Scenario
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		var err error
		found := own[name]
		switch {
		case found == nil:
			found, err = scenario.Builtin(name)
		case scenario.File(name) != nil:
			err = fmt.Errorf("a built-in scenario is named %s already", name)
		default:
			err = found.Validate()
		}
		if err != nil {
			return nil, err
		}
		needed = append(needed, found)
	}
	return needed, nil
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
