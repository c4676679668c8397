package check

import (
	"cmp"
	"maps"
	"slices"

	"ccassay/finders"
	"ccassay/finders/recording"
	"ccassay/internal/quote"
)

// Observation gives the verdict that recordings allow, which are listed by scenario. It is a pure function of its arguments.
func (c Check) Observation(release finders.Identity, run Probe, recordings map[string]*recording.Recording) finders.Finding {
	finding := c.blank(release, finders.Observed)
	if c.Observe == nil && c.ObserveAgainst == nil {
		finding.Conclude(finders.Untested, "The probe does not test this.")
		return finding
	}
	played, verdict, reason := c.pick(recordings)
	if verdict != "" {
		finding.Conclude(verdict, reason)
		return finding
	}
	var unknown finders.Unknown
	if c.Observe != nil {
		unknown = c.Observe(played, &finding)
	} else {
		var baseline []*recording.Recording
		if run.Baseline != nil {
			baseline, _, _ = c.pick(run.Baseline.Recordings)
		}
		unknown = c.ObserveAgainst(played, baseline, &finding)
	}
	if unknown != "" {
		finding.Conclude(finders.VerdictUnknown, quote.Capitalised(string(unknown))+".")
	}
	for i, evidence := range finding.Evidence {
		finding.Evidence[i].Command = cmp.Or(evidence.Command, c.repeatCommand(release, run, recordings[evidence.Scenario]))
	}
	return finding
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
		if c.AllPlayed && !slices.Contains(c.Scenarios, name) {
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
	choice := slices.Concat([]string{release.Argument, "--only", id}, run.Configuration.Flags())
	if run.Baseline != nil && (c.ObserveAgainst != nil || source != nil && source.StartsBaseline) {
		return quote.Command(slices.Concat([]string{"check"}, choice, []string{"--probe", "--baseline", run.Baseline.Release.Argument})...)
	}
	return quote.Command(slices.Concat([]string{"probe"}, choice, []string{"--keep", "requests"})...)
}
