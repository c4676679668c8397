package timeline

import (
	"context"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/internal/history/bisect"
	"ccassay/internal/library"
)

// Recall gives a bisection what the index already knows of a range. It indexes nothing, and a bisection can do without it.
func (a *Archive) Recall(ctx context.Context, releases []library.Reference, markers []query.Pattern, checks check.Set) (memory bisect.Memory) {
	err := a.withIndex(func(at location) error {
		memory = bisect.Memory{}
		if !at.area.Has(at.name) {
			return nil
		}
		first, last := releases[0].Published, releases[len(releases)-1].Published
		builds, err := a.Library.Store.Published(ctx, first.Platform, first.Version, last.Version)
		if err != nil {
			return err
		}
		memory = bisect.Memory{Checks: map[string]map[int]bisect.Answer{}, Cached: map[int]bool{}, Offline: a.Library.Store.Offline}
		for i, build := range builds {
			memory.Cached[i] = a.isCached(build)
		}
		return a.read(at, builds, func(s shelf) error {
			if err := s.recallChecks(&memory, checks); err != nil {
				return err
			}
			return s.recallMarkers(&memory, markers)
		})
	})
	if err != nil {
		a.Library.Note("going on without the index: " + err.Error())
		return bisect.Memory{}
	}
	return memory
}

func (s shelf) recallChecks(memory *bisect.Memory, checks check.Set) error {
	for _, c := range checks {
		if c.Read == nil || !s.Keeps(c) {
			continue
		}
		findings, err := s.findings(c)
		if err != nil {
			return err
		}
		memory.Checks[c.ID] = map[int]bisect.Answer{}
		for i, finding := range findings {
			if finding != nil {
				command := bisect.Question{Check: c.ID}.Command(s.builds[i].Argument(), check.Set{c}.Flags()...)
				memory.Checks[c.ID][i] = bisect.Answer{Version: s.builds[i].Version, Finding: finding, Command: command, Indexed: true}
			}
		}
	}
	return nil
}

func (s shelf) recallMarkers(memory *bisect.Memory, markers []query.Pattern) error {
	records, err := s.records(textsPart())
	if err != nil {
		return err
	}
	return s.eachMarker(markers, func(m int, sightings []sighting) error {
		answers, excerpts := map[int]bisect.Answer{}, map[uint32]string{}
		memory.Markers = append(memory.Markers, answers)
		for i, seen := range sightings {
			if seen.State == NotIndexed {
				continue
			}
			isCompiled := records[i].Layout == finders.Compiled
			// Opening the release can tell more where it has source, or where the marker may be one of its constant arrays.
			if seen.State == Unknown && memory.CanOpen(i) && (!isCompiled || seen.Detail == string(query.MayBeCode)) {
				continue
			}
			count, err := s.countOf(markers[m], seen, excerpts)
			if err != nil {
				return err
			}
			command := bisect.Question{Pattern: &markers[m]}.Command(s.builds[i].Argument())
			answers[i] = bisect.Answer{Version: s.builds[i].Version, Count: &count, Command: command, Indexed: true, Compiled: isCompiled}
		}
		return nil
	})
}

// countOf keeps in excerpts those that it has cut, by the number of their text.
func (s shelf) countOf(pattern query.Pattern, seen sighting, excerpts map[uint32]string) (count marker.Count, err error) {
	count = marker.Count{Basis: bisect.BasisIndex, Reason: finders.Unknown(seen.Detail)}
	switch seen.State {
	case Absent:
		count.Number = new(0)
	case Present:
		first := seen.holders.Minimum()
		if excerpts[first] == "" {
			excerpts[first], err = s.excerpt(pattern, first)
		}
		count.Number, count.First = new(int(seen.holders.GetCardinality())), &marker.Sighting{Excerpt: excerpts[first]}
	}
	return count, err
}
