package check

import (
	"slices"

	"ccassay/finders"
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
}

// Baseline is the release that the others are held against.
type Baseline struct {
	Release  finders.Identity              `json:"release"`
	Findings finders.List[finders.Finding] `json:"findings"`
	Changes  finders.List[Change]          `json:"changes"`

	report Report
}

func compareWith(report Report, findings []finders.Finding) *Baseline {
	baseline := &Baseline{Release: report.Release, Findings: report.Findings, report: report}
	for _, finding := range findings {
		baseline.Changes = append(baseline.Changes, report.ChangeTo(finding))
	}
	return baseline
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
	}
	switch {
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
