package check

import "ccassay/finders"

// Outcome sums up a set of findings.
type Outcome string

// The outcomes.
const (
	Fine         Outcome = "fine"
	Affected     Outcome = "affected"  // without a baseline
	Regressed    Outcome = "regressed" // with one
	Inconclusive Outcome = "inconclusive"
)

// Result is the result of check.
type Result struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Outcome  Outcome                        `json:"outcome"`
	Findings finders.List[finders.Finding]  `json:"findings"`
	Headers  finders.List[Header]           `json:"headers"`
	Baseline *Baseline                      `json:"baseline,omitempty"`
	// Disagreements and Probes include the baseline's.
	Disagreements finders.List[Disagreement] `json:"disagreements"`
	Probes        finders.List[Probe]        `json:"probes"`
	// Reports holds the same by release, without the baseline.
	Reports []Report `json:"-"`
	Asked
}

// Asked is the checks that the user chose.
type Asked struct {
	Checks Set `json:"-"`
	// Skipped holds the names that were given to --skip.
	Skipped []string `json:"skipped,omitempty"`
}

// Flags spells the choice for a command that repeats it.
func (a Asked) Flags() []string {
	flags := a.Checks.Flags()
	for _, name := range a.Skipped {
		flags = append(flags, "--skip", name)
	}
	return flags
}

// Judging says what reports are held to.
type Judging struct {
	// Baseline, unless it is nil, makes only what got worse since then count.
	Baseline *Report
	// Named is set where the user asked for these checks by name, so that one left untested is no answer.
	Named bool
	Asked
}

// Judge sums up reports. A fault that is certain outranks a verdict that is not.
func Judge(reports []Report, judging Judging) Result {
	result := Result{Reports: reports, Asked: judging.Asked}
	for _, report := range reports {
		result.Releases = append(result.Releases, report.Release)
		result.Findings = append(result.Findings, report.Findings...)
		if report.Header != nil {
			result.Headers = append(result.Headers, *report.Header)
		}
	}
	if judging.Baseline == nil {
		result.Outcome = OutcomeOf(result.Findings, judging.Named)
	} else {
		result.Baseline = compareWith(*judging.Baseline, reports)
		result.Outcome = result.Baseline.outcome(judging.Named)
	}
	for _, report := range result.AllReports() {
		result.Disagreements = append(result.Disagreements, report.Disagreements...)
		if report.Probe != nil {
			result.Probes = append(result.Probes, *report.Probe)
		}
	}
	return result
}

// AllReports is Reports with the baseline's in front, if there is one.
func (r Result) AllReports() []Report {
	if r.Baseline == nil {
		return r.Reports
	}
	return append([]Report{r.Baseline.report}, r.Reports...)
}

// OutcomeOf sums up findings that have no baseline. An untested one counts only if its check was asked for by name.
func OutcomeOf(findings []finders.Finding, named bool) Outcome {
	outcome := Fine
	for _, finding := range findings {
		if finding.Verdict == finders.Affected {
			return Affected
		}
		if finding.Verdict == finders.VerdictUnknown || named && finding.Verdict == finders.Untested {
			outcome = Inconclusive
		}
	}
	return outcome
}
