package check

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/requests"
)

// Trend is how a verdict relates to the baseline's.
type Trend string

// The trends.
const (
	TrendSame    Trend = "same"
	TrendBetter  Trend = "better"
	TrendWorse   Trend = "worse"
	TrendUnknown Trend = "unknown"
)

// Change sets one finding beside the baseline's for the same check.
type Change struct {
	Check    string          `json:"check"`
	Release  string          `json:"release"`
	Platform string          `json:"platform"`
	Method   finders.Method  `json:"method"`
	Before   finders.Verdict `json:"before"`
	After    finders.Verdict `json:"after"`
	Trend    Trend           `json:"trend"`
	// NewFaults are the ways in which the release is affected and the baseline, which is affected too, is not.
	NewFaults []string `json:"new_faults,omitempty"`
}

// Baseline is the release that the others are held against.
type Baseline struct {
	Release  finders.Identity              `json:"release"`
	Findings finders.List[finders.Finding] `json:"findings"`
	Changes  finders.List[Change]          `json:"changes"`
	// Requests has an element for each release whose first request, like the baseline's, was recorded.
	Requests finders.List[RequestChanges] `json:"requests"`

	report Report
}

// RequestChanges is how one release's first request differs from the baseline's.
type RequestChanges struct {
	Release  string `json:"release"`
	Platform string `json:"platform"`
	requests.Difference
}

func compareWith(report Report, later []Report) *Baseline {
	baseline := &Baseline{Release: report.Release, Findings: report.Findings, report: report}
	for _, after := range later {
		for _, finding := range after.Findings {
			baseline.Changes = append(baseline.Changes, report.ChangeTo(finding))
		}
		if difference, known := report.RequestsTo(after); known {
			baseline.Requests = append(baseline.Requests, RequestChanges{after.Release.Version, after.Release.Platform, difference})
		}
	}
	return baseline
}

// RequestsTo compares the first requests of two releases, if both were recorded.
func (r Report) RequestsTo(after Report) (difference requests.Difference, known bool) {
	if r.Probe == nil || r.Probe.FirstRequest == nil || after.Probe == nil || after.Probe.FirstRequest == nil {
		return difference, false
	}
	return requests.Compare(r.Probe.FirstRequest, after.Probe.FirstRequest), true
}

func (b *Baseline) outcome(named bool) Outcome {
	outcome := Fine
	for _, change := range b.Changes {
		switch {
		case change.Trend == TrendWorse:
			return Regressed
		case change.After == finders.Untested && !named, change.After == finders.Clear:
		case change.After == finders.Untested, change.Trend == TrendUnknown:
			outcome = Inconclusive
		}
	}
	return outcome
}

// ChangeTo says how a later finding differs from the report's own for that check.
func (r Report) ChangeTo(after finders.Finding) Change {
	change := Change{Check: after.Check, Release: after.Release, Platform: after.Platform, Method: after.Method, Before: finders.VerdictUnknown, After: after.Verdict}
	if i := slices.IndexFunc(r.Findings, func(f finders.Finding) bool { return f.Check == after.Check }); i >= 0 {
		change.Before = r.Findings[i].Verdict
		change.NewFaults = r.newFaults(r.Findings[i], after)
	}
	switch {
	case len(change.NewFaults) > 0:
		change.Trend = TrendWorse
	case change.Before == finders.Untested && change.After == finders.Affected && after.Method == finders.Read:
		// Reading found no cause of this symptom before, and finds one now.
		change.Trend = TrendWorse
	case change.Before == finders.Untested && change.After == finders.Untested:
		change.Trend = TrendSame
	case !change.Before.Decided() || !change.After.Decided():
		change.Trend = TrendUnknown
	case change.Before == change.After:
		change.Trend = TrendSame
	case change.After == finders.Affected:
		change.Trend = TrendWorse
	default:
		change.Trend = TrendBetter
	}
	return change
}

// newFaults needs a baseline whose faults were told apart, by a rule or by a run.
func (r Report) newFaults(before, after finders.Finding) []string {
	isObserved := func(f finders.Finding) bool { return f.Check == before.Check && f.Verdict.Decided() }
	toldApart := len(before.Faults) > 0 || r.Probe != nil && slices.ContainsFunc(r.Probe.Findings, isObserved)
	if before.Verdict != finders.Affected || !toldApart {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(after.Faults), func(fault string) bool { return slices.Contains(before.Faults, fault) })
}
