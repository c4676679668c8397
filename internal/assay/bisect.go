package assay

import (
	"context"
	"slices"

	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/history/bisect"
	"ccassay/internal/library"
	"ccassay/internal/quote"
)

// Search is what a bisection looks for.
type Search struct {
	Markers  *marker.Set
	Examiner Examiner
	All      bool
}

// Bisect finds where the markers and checks change among published releases, oldest first.
func (s Search) Bisect(ctx context.Context, lib *library.Library, releases []library.Reference) (bisect.Result, error) {
	bisector := bisect.Bisector{All: s.All, Sample: func(indexes []int) ([]bisect.Sample, error) {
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
	b := query.New(&r.Program)
	counts := s.Markers.Count(b).Counts
	for i := range counts {
		arguments := slices.Concat([]string{"compare", r.Argument}, s.Markers.Markers[i].Flags())
		if s.Markers.Scope != marker.ScopeProgram {
			arguments = append(arguments, "--scope", string(s.Markers.Scope))
		}
		sample.Answers = append(sample.Answers, bisect.Answer{Version: r.Version, Count: &counts[i], Command: quote.Command(arguments...)})
	}
	if len(s.Examiner.Checks) == 0 {
		return sample, nil
	}
	examined, err := s.Examiner.Examine(ctx, b, r.Path)
	for _, finding := range examined.Findings {
		arguments := []string{"check", r.Argument, "--only", finding.Check}
		if s.Examiner.Prober != nil {
			arguments = append(arguments, "--probe")
		}
		answer := bisect.Answer{Version: r.Version, Finding: &finding, Command: quote.Command(arguments...)}
		answer.Disputed = slices.ContainsFunc(examined.Disagreements, func(d check.Disagreement) bool { return d.Check == finding.Check })
		sample.Answers = append(sample.Answers, answer)
	}
	return sample, err
}
