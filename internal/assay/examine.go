// Package assay combines what is read from a release with what a probe sees it
// do and with what a transcript records.
package assay

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/old"
	"ccassay/internal/history"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/probe"
)

// Examiner says how releases are judged.
type Examiner struct {
	Checks []old.Check
	// Header also describes the billing header.
	Header bool
	// Prober also runs each release, unless it is nil.
	Prober *probe.Prober
}

// Examined is what was found in one release. Its Findings has one finding for each check, in order.
type Examined struct {
	history.Checked
	Disagreements []Disagreement
	// Probe is nil unless the release was to be run.
	Probe *Probe
}

// Disagreement is a check to which reading and running gave opposite verdicts.
type Disagreement struct {
	Check    string          `json:"check"`
	Release  string          `json:"release"`
	Platform string          `json:"platform"`
	Read     finders.Finding `json:"read"`
	Observed finders.Finding `json:"observed"`
}

// Probe is what running one release showed.
type Probe struct {
	Release  string `json:"release"`
	Platform string `json:"platform"`
	// NotRun says why this machine could not run the release.
	NotRun   string                        `json:"not_run,omitempty"`
	Findings finders.List[finders.Finding] `json:"findings"`
	Facts    finders.Facts                 `json:"facts"`
	Limits   finders.List[string]          `json:"limits"`
}

// Examine judges the resolver's program, whose file is at path. A release that
// this machine cannot run is no error: it keeps the verdicts of reading.
func (e Examiner) Examine(ctx context.Context, code *jsnav.Resolver, path string) (Examined, error) {
	checked, err := history.RunChecks(code, e.Checks, e.Header)
	if err != nil || e.Prober == nil {
		return Examined{Checked: checked}, err
	}
	seen, err := e.Prober.Run(ctx, probe.Target{Identity: checked.Release, Path: path}, probe.Options{})
	run := Probe{Release: checked.Release.Version, Platform: checked.Release.Platform, Facts: seen.Facts, Limits: seen.Limits}
	if errors.Is(err, probe.ErrCannotRun) {
		run.NotRun = err.Error()
	} else if err != nil {
		return Examined{}, err
	}
	return settle(checked, run, seen.Findings), nil
}

// settle lets a verdict outrank none, and a fault that either method found outrank the other's clear:
// reading sees paths that one conversation does not take, and running sees faults that no check knows.
func settle(checked history.Checked, run Probe, observations []finders.Finding) Examined {
	examined := Examined{Checked: checked, Probe: &run}
	for i, read := range checked.Findings {
		settled := &examined.Findings[i]
		j := slices.IndexFunc(observations, func(f finders.Finding) bool { return f.Check == read.Check })
		if j < 0 {
			if read.Verdict == finders.Unknown {
				settled.Reason += " " + run.whyUnobserved(read.Check)
			}
			continue
		}
		observed := observations[j]
		run.Findings = append(run.Findings, observed)
		switch {
		case read.Verdict == finders.Unknown && observed.Verdict == finders.Unknown:
			settled.Reason += " Nor could the probe: " + observed.Reason
		case read.Verdict == finders.Unknown:
			*settled = observed
		case observed.Verdict != finders.Unknown && observed.Verdict != read.Verdict:
			examined.Disagreements = append(examined.Disagreements, Disagreement{read.Check, read.Release, read.Platform, read, observed})
			if observed.Verdict == finders.Affected {
				*settled = observed
			}
		}
	}
	return examined
}

func (p Probe) whyUnobserved(check string) string {
	if p.NotRun != "" {
		return "The release could not be run here."
	}
	if fact, ok := p.Facts.Find(strings.ReplaceAll(check, "-", "_")); ok {
		return "Nor could the probe: " + strings.TrimPrefix(fact.Text, "unknown: ") + "."
	}
	return "The probe does not test this."
}

// CheckResult is the result of check.
type CheckResult struct {
	history.CheckResult
	// Disagreements and Probes include the baseline's.
	Disagreements finders.List[Disagreement] `json:"disagreements"`
	Probes        finders.List[Probe]        `json:"probes"`
	// Examined holds the same by release, the baseline first.
	Examined []Examined `json:"-"`
}

// Judge sums up releases, against a baseline unless that is nil.
func Judge(releases []Examined, baseline *Examined) CheckResult {
	result := CheckResult{Examined: releases}
	var before *history.Checked
	if baseline != nil {
		before, result.Examined = &baseline.Checked, append([]Examined{*baseline}, releases...)
	}
	checked := make([]history.Checked, len(releases))
	for i, examined := range releases {
		checked[i] = examined.Checked
	}
	result.CheckResult = history.Judge(checked, before)
	for _, examined := range result.Examined {
		result.Disagreements = append(result.Disagreements, examined.Disagreements...)
		if examined.Probe != nil {
			result.Probes = append(result.Probes, *examined.Probe)
		}
	}
	return result
}
