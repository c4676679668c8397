package assay

import (
	"context"
	"slices"

	"ccassay/finders/old"
	"ccassay/finders/release"
	"ccassay/internal/history"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/library"
	"ccassay/internal/quote"
)

// Search is what a bisection looks for.
type Search struct {
	Markers  *old.MarkerSet
	Examiner Examiner
	All      bool
}

// Bisect finds where the markers and checks change among published releases, oldest first.
func (s Search) Bisect(ctx context.Context, lib *library.Library, releases []library.Reference) (history.Bisection, error) {
	bisector := history.Bisector{All: s.All, Sample: func(indexes []int) ([]history.Sample, error) {
		chosen := make([]library.Reference, len(indexes))
		for i, index := range indexes {
			chosen[i] = releases[index]
		}
		return library.MapReferences(ctx, lib, chosen, func(r *release.Release) (history.Sample, error) { return s.sample(ctx, r) })
	}}
	for _, reference := range releases {
		bisector.Versions = append(bisector.Versions, reference.Published.Version)
	}
	for _, marker := range s.Markers.Markers {
		bisector.Questions = append(bisector.Questions, history.Question{Marker: &marker})
	}
	for _, check := range s.Examiner.Checks {
		bisector.Questions = append(bisector.Questions, history.Question{Check: check.ID})
	}
	return bisector.Run()
}

func (s Search) sample(ctx context.Context, r *release.Release) (history.Sample, error) {
	sample := history.Sample{Release: r.Identity}
	counts, err := s.Markers.Count(&r.Program)
	if err != nil {
		return sample, err
	}
	for i := range counts {
		arguments := slices.Concat([]string{"compare", r.Argument}, s.Markers.Markers[i].Flags())
		if s.Markers.Scope != old.ScopeProgram {
			arguments = append(arguments, "--scope", string(s.Markers.Scope))
		}
		sample.Answers = append(sample.Answers, history.Answer{Version: r.Version, Count: &counts[i], Command: quote.Command(arguments...)})
	}
	if len(s.Examiner.Checks) == 0 {
		return sample, nil
	}
	examined, err := s.Examiner.Examine(ctx, jsnav.New(&r.Program), r.Path)
	for _, finding := range examined.Findings {
		arguments := []string{"check", r.Argument, "--only", finding.Check}
		if s.Examiner.Prober != nil {
			arguments = append(arguments, "--probe")
		}
		answer := history.Answer{Version: r.Version, Finding: &finding, Command: quote.Command(arguments...)}
		answer.Disputed = slices.ContainsFunc(examined.Disagreements, func(d Disagreement) bool { return d.Check == finding.Check })
		sample.Answers = append(sample.Answers, answer)
	}
	return sample, err
}
