// Package assay combines what is read from a release with what a probe sees it
// do and with what a transcript records.
package assay

import (
	"context"
	"errors"

	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/billing"
	"ccassay/internal/parallel"
	"ccassay/internal/probe"
)

// Examiner says how releases are judged.
type Examiner struct {
	Checks check.Set
	// Header also describes the billing header.
	Header bool
	// Prober also runs each release, unless it is nil.
	Prober *probe.Prober
}

// Examine judges a build, whose file is at path. A release that this machine
// cannot run is no error: it keeps the verdicts of reading.
func (e Examiner) Examine(ctx context.Context, b *query.Build, path string) (check.Report, error) {
	var report check.Report
	var header *check.Header
	parallel.All(func() { report = e.Checks.Read(b) }, func() {
		if e.Header {
			header = new(billing.DescribeWithPlaceholders(b))
		}
	})
	report.Header = header
	if e.Prober == nil {
		return report, nil
	}
	played, err := e.Prober.Play(ctx, probe.Target{Identity: b.Identity, Path: path}, probe.Options{})
	if errors.Is(err, probe.ErrCannotRun) {
		return e.Checks.Observe(report, check.Probe{NotRun: err.Error()}, nil), nil
	}
	if err != nil {
		return check.Report{}, err
	}
	seen := Observe(b.Identity, played)
	return e.Checks.Observe(report, check.Probe{Facts: seen.Facts, Limits: seen.Limits}, played.Recordings), nil
}
