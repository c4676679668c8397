// Package assay combines what is read from a release with what a probe sees it
// do and with what a transcript records.
package assay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ccassay/finders/check"
	"ccassay/finders/recording"
	"ccassay/internal/billing"
	"ccassay/internal/library"
	"ccassay/internal/parallel"
	"ccassay/internal/probe"
)

// Examiner says how releases are judged.
type Examiner struct {
	Checks check.Set
	// Header also describes the billing header.
	Header bool
	Runner
}

// Examine judges a subject. A release that this machine cannot run is no error: it keeps the verdicts of reading.
func (e Examiner) Examine(ctx context.Context, subject Subject) (check.Report, error) {
	report, _, err := e.examine(ctx, subject, false)
	return report, err
}

// examine also returns what was recorded, or nil. A baseline is held against itself.
func (e Examiner) examine(ctx context.Context, subject Subject, isBaseline bool) (check.Report, *recording.Set, error) {
	var report check.Report
	var header *check.Header
	var played *probe.Played
	var err error
	parallel.All(func() { report = subject.read(e.Checks) }, func() {
		if e.Header && !subject.IsKept() {
			header = new(billing.DescribeWithPlaceholders(subject.Build))
		}
	}, func() { played, err = e.record(ctx, subject, e.Checks) })
	report.Header = header
	switch {
	case errors.Is(err, probe.ErrCannotRun):
		return e.Checks.Observe(subject.Build, report, check.Probe{NotRun: err.Error()}, nil), nil, nil
	case err != nil || played == nil:
		return report, nil, err
	}
	run := describeRun(played.Set)
	run.Baseline = e.baselineRecordings
	if isBaseline {
		run.Baseline = &played.Set
	}
	if run.Baseline != nil {
		err = sameConfiguration(*run.Baseline, played.Set)
	}
	return e.Checks.Observe(subject.Build, report, run, played.Recordings), &played.Set, err
}

// ExamineAll judges what some arguments name.
func (e Examiner) ExamineAll(ctx context.Context, lib *library.Library, arguments []string) ([]check.Report, error) {
	return Map(ctx, lib, arguments, func(subject Subject) (check.Report, error) { return e.Examine(ctx, subject) })
}

// Against judges a baseline, and gives work its report and an examiner that has its recordings at hand.
// Where baseline is empty, the report is nil.
func (e Examiner) Against(ctx context.Context, lib *library.Library, baseline string, work func(Examiner, *check.Report) error) error {
	if baseline == "" {
		return work(e, nil)
	}
	return With(ctx, lib, baseline, func(subject Subject) error {
		if e.Prober != nil && !subject.IsKept() {
			e.baseline = new(probe.TargetOf(subject.release))
		}
		withoutHeader := e
		withoutHeader.Header = false
		before, recorded, err := withoutHeader.examine(ctx, subject, true)
		if err != nil {
			return err
		}
		e.baselineRecordings = recorded
		return work(e, &before)
	})
}

// Runner says whether and how releases are run. The zero value runs none, and still takes the recordings of a folder.
type Runner struct {
	Prober *probe.Prober
	// NoSandbox takes the place of Prober where releases were to be run and cannot be.
	NoSandbox error
	// Configuration is what the user asked for, to which a folder of recordings is held unless it is empty.
	Configuration recording.Configuration

	baseline           *probe.Target
	baselineRecordings *recording.Set
}

// Flags spells the runner for a command that repeats its work.
func (r Runner) Flags() []string {
	if r.Prober == nil && r.NoSandbox == nil {
		return nil
	}
	return append([]string{"--probe"}, r.Configuration.Flags()...)
}

// baselineFlags is empty unless a baseline was run.
func (r Runner) baselineFlags() []string {
	if r.baselineRecordings == nil {
		return nil
	}
	return []string{"--baseline", r.baselineRecordings.Release.Argument}
}

// record returns what some checks need played, or nil where nothing is run.
func (r Runner) record(ctx context.Context, subject Subject, checks check.Set) (*probe.Played, error) {
	switch {
	case subject.IsKept() && r.Configuration.Flags() != nil:
		asked := recording.Set{Configuration: r.Configuration}
		asked.Release.Label = "this command"
		return &probe.Played{Set: subject.kept.Set}, sameConfiguration(asked, subject.kept.Set)
	case subject.IsKept():
		return &probe.Played{Set: subject.kept.Set}, nil
	case r.NoSandbox != nil:
		return nil, fmt.Errorf("%s %w: %w", subject.Label, probe.ErrCannotRun, r.NoSandbox)
	case r.Prober == nil:
		return nil, nil
	}
	scenarios, err := checks.Scenarios()
	if err != nil {
		return nil, err
	}
	played, err := r.Prober.Play(ctx, probe.TargetOf(subject.release), r.baseline, scenarios)
	return &played, err
}

// sameConfiguration keeps a difference of configuration from passing for one between releases.
func sameConfiguration(a, b recording.Set) error {
	if a.Configuration.Equal(b.Configuration) {
		return nil
	}
	spell := func(set recording.Set) string {
		flags := strings.Join(set.Configuration.Flags(), " ")
		if set.Configuration.Settings != "" {
			flags += " (hash " + set.Configuration.Settings + ")"
		}
		return set.Release.Label + " has " + cmp.Or(flags, "the default one")
	}
	return fmt.Errorf("the configurations differ: %s, and %s", spell(a), spell(b))
}
