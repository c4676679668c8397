package show

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
	"ccassay/internal/source"
)

// mostMatches bounds the memory that a pattern which matches everywhere can take.
const mostMatches = 1_000_000

// found is where a pattern occurs in one release.
type found struct {
	Search
	// places holds the first matches, and omitted counts the rest.
	places  []Place
	omitted int
}

// find looks for a pattern as compare does, and takes what surrounds it in up to limit places.
func (e extent) find(b *query.Build, pattern query.Pattern, limit int) (found, error) {
	keep := mostMatches
	if b.Basis() == query.BasisSource {
		keep = min(limit*e.Size, mostMatches)
	}
	var matches query.Matches
	var result found
	var unreadable finders.Unknown
	parallel.All(
		func() { matches = b.Search(b.Basis(), []query.Pattern{pattern}, keep)[0] },
		func() { result.Assets, unreadable = assetMatches(b, pattern) },
	)
	if unknown := cmp.Or(matches.Unknown, unreadable); unknown != "" {
		return found{}, fmt.Errorf("%s: %s", b.Label, unknown)
	}
	if matches.Count == 0 && len(result.Assets) == 0 {
		matches = b.Find([]query.Pattern{pattern}, keep)[0]
	}
	result.Basis, result.Partial, result.Unknown = b.Basis(), b.Incomplete() != "", matches.Unknown
	if matches.Unknown == "" {
		result.Matches = &matches.Count
	}
	shown := slices.Concat(matches.First, matches.Pieces)
	if b.Basis() == query.BasisStrings {
		result.places, result.omitted = e.usersOf(b, shown, limit)
		result.omitted += matches.Count - len(matches.First)
		if len(shown) > 0 {
			_, result.CodeUnknown = b.Graph()
		}
		return result, nil
	}
	places, err := e.placesOf(b, shown, limit)
	result.places, result.omitted = places, matches.Count+len(matches.Pieces)
	for _, place := range places {
		result.omitted -= len(place.hits)
	}
	return result, err
}

func assetMatches(b *query.Build, pattern query.Pattern) ([]AssetMatch, finders.Unknown) {
	var holders []AssetMatch
	all, unknown := b.SearchEachAsset(pattern, 1)
	for _, matches := range all {
		unknown = cmp.Or(unknown, matches.Unknown)
		if matches.Found() {
			at := matches.First[0].Location
			holders = append(holders, AssetMatch{at, matches.Count, b.ShowCommand(at)})
		}
	}
	return holders, unknown
}

// placesOf gives the matches in a build with source their places, up to a limit.
func (e extent) placesOf(b *query.Build, matches []query.Match, limit int) ([]Place, error) {
	code, _ := source.Of(b)
	var places []Place
	for len(matches) > 0 && len(places) < limit {
		first := matches[0]
		inModule := slices.IndexFunc(matches, func(m query.Match) bool { return m.Module != first.Module })
		if inModule < 0 {
			inModule = len(matches)
		}
		switch {
		case isAsset(b, first.Module):
			places, matches = append(places, e.assetPlace(first.Module, first.In, first.Start)), matches[1:]
		default:
			m, ok := code.Named(first.Module)
			if !ok {
				_, unknown := code.Module(slices.IndexFunc(b.Modules, func(m finders.Module) bool { return m.Name == first.Module }))
				return nil, errors.New(string(unknown))
			}
			places, matches = append(places, e.placesIn(m, matches[:inModule], limit-len(places))...), matches[inModule:]
		}
	}
	return places, nil
}

// placesIn gives the matches in one module their places. A place takes in those that it contains.
func (e extent) placesIn(m *jsnav.Module, matches []query.Match, limit int) []Place {
	var places []Place
	var outermost statement
	for _, match := range matches {
		if last := len(places) - 1; last >= 0 && places[last].Offset <= match.Start && match.Start < places[last].Offset+len(places[last].Text) {
			places[last].hits = append(places[last].hits, match.Start-places[last].Offset)
			continue
		}
		if len(places) == limit {
			break
		}
		place := e.placeAround(m.Node(match.Start, match.End), &outermost)
		for last := len(places) - 1; last >= 0 && places[last].Offset >= place.Offset && places[last].Offset < place.Offset+len(place.Text); last-- {
			for _, hit := range places[last].hits {
				place.hits = append(place.hits, hit+places[last].Offset-place.Offset)
			}
			places = places[:last]
		}
		place.hits = append(place.hits, match.Start-place.Offset)
		slices.Sort(place.hits)
		places = append(places, place)
	}
	return places
}

func (e extent) assetPlace(name string, text []byte, hit int) Place {
	place := textPlace(name, text, jsindex.Range{End: len(text)}, hit, e.Size)
	place.hits = []int{hit - place.Offset}
	return place
}

func (e extent) stringPlace(at finders.Location, text []byte, hit int) Place {
	place := e.assetPlace(at.Module, text, hit)
	place.Kind, place.Location = PlaceString, at
	return place
}
