package assay

import (
	"context"
	"slices"

	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/finders/release"
	"ccassay/internal/history/bisect"
	"ccassay/internal/library"
)

// Search is what a bisection looks for.
type Search struct {
	Markers  *marker.Set
	Examiner Examiner
	All      bool
	// Memory spares the releases that the index can answer for.
	Memory bisect.Memory
}

// Bisect finds where the markers and checks change among published releases, oldest first.
func (s Search) Bisect(ctx context.Context, lib *library.Library, releases []library.Reference) (bisect.Result, error) {
	bisector := bisect.Bisector{All: s.All, Memory: s.Memory, Sample: func(indexes []int) ([]bisect.Sample, error) {
		chosen := make([]library.Reference, len(indexes))
		for i, index := range indexes {
			chosen[i] = releases[index]
		}
		return library.MapReferences(ctx, lib, chosen, func(r *release.Release) (bisect.Sample, error) { return s.sample(ctx, r) })
	}}
	for _, reference := range releases {
		bisector.Versions = append(bisector.Versions, reference.Published.Version)
	}
	for i := range s.Markers.Markers {
		bisector.Questions = append(bisector.Questions, bisect.Question{Pattern: &s.Markers.Markers[i]})
	}
	for _, id := range s.Examiner.Checks.IDs() {
		bisector.Questions = append(bisector.Questions, bisect.Question{Check: id})
	}
	return bisector.Run()
}

func (s Search) sample(ctx context.Context, r *release.Release) (bisect.Sample, error) {
	sample := bisect.Sample{Release: r.Identity}
	subject := SubjectOf(r)
	counts := s.Markers.Count(subject.Build).Counts
	for i := range counts {
		var flags []string
		if s.Markers.Scope != marker.ScopeProgram {
			flags = []string{"--scope", string(s.Markers.Scope)}
		}
		command := bisect.Question{Pattern: &s.Markers.Markers[i]}.Command(r.Argument, flags...)
		sample.Answers = append(sample.Answers, bisect.Answer{Version: r.Version, Count: &counts[i], Command: command})
	}
	if len(s.Examiner.Checks) == 0 {
		return sample, nil
	}
	examined, err := s.Examiner.Examine(ctx, subject)
	for i, finding := range examined.Findings {
		flags := slices.Concat(s.Examiner.Checks[i:i+1].Flags(), s.Examiner.Flags(), s.Examiner.baselineFlags())
		answer := bisect.Answer{Version: r.Version, Finding: &finding, Command: bisect.Question{Check: finding.Check}.Command(r.Argument, flags...)}
		answer.Disputed = slices.ContainsFunc(examined.Disagreements, func(d check.Disagreement) bool { return d.Check == finding.Check })
		sample.Answers = append(sample.Answers, answer)
	}
	return sample, err
}
