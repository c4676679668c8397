package history

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/old"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
)

// Checked is what the checks found in one release. It holds no reference to the release's bytes.
type Checked struct {
	Release  finders.Identity
	Findings []finders.Finding
	// Header is nil unless it was asked for.
	Header *old.HeaderFacts
}

// RunChecks runs checks on the resolver's program, and describes its billing header if asked to.
func RunChecks(code *jsnav.Resolver, checks []old.Check, withHeader bool) (Checked, error) {
	inspection := old.Inspect(code)
	checked := Checked{Release: code.Program.Identity}
	err := parallel.Do(
		func() (err error) {
			checked.Findings, err = inspection.Findings(checks)
			return err
		},
		func() error {
			if !withHeader {
				return nil
			}
			header, err := inspection.HeaderFacts()
			checked.Header = &header
			return err
		},
	)
	return checked, err
}

// Outcome sums up a set of findings.
type Outcome string

// The outcomes.
const (
	OutcomeFine         Outcome = "fine"
	OutcomeAffected     Outcome = "affected"  // without a baseline
	OutcomeRegressed    Outcome = "regressed" // with one
	OutcomeInconclusive Outcome = "inconclusive"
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

// VerdictChange sets one finding beside the baseline's for the same check.
type VerdictChange struct {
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
	Changes  finders.List[VerdictChange]   `json:"changes"`
}

// CheckResult is the result of check.
type CheckResult struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Outcome  Outcome                        `json:"outcome"`
	Findings finders.List[finders.Finding]  `json:"findings"`
	Headers  finders.List[old.HeaderFacts]  `json:"headers"`
	Baseline *Baseline                      `json:"baseline,omitempty"`
	// Checked holds the same findings and headers by release.
	Checked []Checked `json:"-"`
}

// Judge sums up findings, against a baseline unless that is nil. A fault that
// is certain outranks a verdict that is not.
func Judge(releases []Checked, baseline *Checked) CheckResult {
	result := CheckResult{Outcome: OutcomeFine, Checked: releases}
	for _, checked := range releases {
		result.Releases = append(result.Releases, checked.Release)
		result.Findings = append(result.Findings, checked.Findings...)
		if checked.Header != nil {
			result.Headers = append(result.Headers, *checked.Header)
		}
	}
	if baseline == nil {
		result.Outcome = OutcomeOf(result.Findings)
		return result
	}
	result.Baseline = &Baseline{Release: baseline.Release, Findings: baseline.Findings}
	for _, finding := range result.Findings {
		change := baseline.changeTo(finding)
		result.Baseline.Changes = append(result.Baseline.Changes, change)
		if change.Trend == TrendWorse {
			result.Outcome = OutcomeRegressed
		} else if change.Trend == TrendUnknown && change.After != finders.Clear && result.Outcome == OutcomeFine {
			result.Outcome = OutcomeInconclusive
		}
	}
	return result
}

// OutcomeOf sums up findings that have no baseline.
func OutcomeOf(findings []finders.Finding) Outcome {
	outcome := OutcomeFine
	for _, finding := range findings {
		switch finding.Verdict {
		case finders.Affected:
			return OutcomeAffected
		case finders.Unknown:
			outcome = OutcomeInconclusive
		}
	}
	return outcome
}

func (c Checked) changeTo(after finders.Finding) VerdictChange {
	change := VerdictChange{Check: after.Check, Release: after.Release, Platform: after.Platform, Method: after.Method, Before: finders.Unknown, After: after.Verdict}
	if i := slices.IndexFunc(c.Findings, func(f finders.Finding) bool { return f.Check == after.Check }); i >= 0 {
		change.Before = c.Findings[i].Verdict
	}
	switch {
	case change.Before == finders.Unknown || change.After == finders.Unknown:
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

// Explanation is the result of check --explain.
type Explanation struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Checks   finders.List[old.Check]        `json:"checks"`
}
