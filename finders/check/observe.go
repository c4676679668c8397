package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/quote"
)

// Observation gives the verdict that recordings allow, which are listed by scenario. It is a pure function of its arguments.
func (c Check) Observation(b *query.Build, run Probe, recordings map[string]*recording.Recording) finders.Finding {
	finding := c.blank(b.Identity, finders.Observed)
	var unknown finders.Unknown
	switch played, verdict, reason := c.pick(recordings); {
	case c.Weigh != nil:
		unknown = c.Weigh(Material{b, recordings, run.Baseline}, &finding)
	case c.Observe == nil:
		finding.Conclude(finders.Untested, "The probe does not test this.")
	case verdict != "":
		finding.Conclude(verdict, reason)
	default:
		unknown = c.Observe(played, &finding)
	}
	if unknown != "" {
		finding.Conclude(finders.VerdictUnknown, quote.Capitalised(string(unknown))+".")
	}
	for i, evidence := range finding.Evidence {
		finding.Evidence[i].Command = cmp.Or(evidence.Command, c.repeatCommand(b.Identity, run, recordings[evidence.Scenario]))
	}
	return finding
}

// WhyUntested gives a probe the fact that says why a run did not test the check. A scenario's check keeps its finding instead.
func (c Check) WhyUntested(observed finders.Finding) finders.Facts {
	if observed.Verdict != finders.Untested || IsRun(c.ID) || len(c.Scenarios) == 0 {
		return nil
	}
	return finders.Facts{finders.UnknownFact(strings.ReplaceAll(c.ID, "-", "_"), finders.Unknown(observed.Reason))}
}

// pick returns the recordings that the check is given, or the verdict that follows from their state.
func (c Check) pick(recordings map[string]*recording.Recording) (picked []*recording.Recording, verdict finders.Verdict, reason string) {
	for _, name := range c.Scenarios {
		switch played := recordings[name]; {
		case played == nil && c.AllPlayed && len(recordings) > 0:
		case played == nil:
			return nil, finders.Untested, "The scenario " + name + " was not played."
		case played.Skipped != "" && !c.AllPlayed:
			return nil, finders.Untested, "The scenario " + name + " was not played. " + played.Skipped
		case played.Failure != "" && !c.AllPlayed:
			return nil, finders.VerdictUnknown, played.Failure
		default:
			picked = append(picked, played)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(recordings)) {
		if c.AllPlayed && !slices.Contains(c.Scenarios, name) && scenario.File(name) != nil {
			picked = append(picked, recordings[name])
		}
	}
	return picked, "", ""
}

// repeatCommand plays again what a piece of evidence is from. source is nil where the evidence names no scenario.
func (c Check) repeatCommand(release finders.Identity, run Probe, source *recording.Recording) string {
	id := c.ID
	if source != nil && c.AllPlayed {
		id = RunPrefix + source.Scenario
	}
	choice := slices.Concat([]string{release.Argument, "--only", id}, Set{c}.Flags(), run.Configuration.Flags())
	if run.Baseline != nil && (Set{c}.NeedsBaseline() || source != nil && source.StartsBaseline) {
		return quote.Command(slices.Concat([]string{"check"}, choice, []string{"--probe", "--baseline", run.Baseline.Release.Argument})...)
	}
	return quote.Command(slices.Concat([]string{"probe"}, choice, []string{"--keep", "requests"})...)
}
