package old

import (
	"slices"

	"ccassay/internal/js/jsnav"
	"ccassay/internal/search"
)

// mostMatches bounds the memory that a pattern which matches everywhere can take.
const mostMatches = 1_000_000

// Matches is where a pattern occurs in one release.
type Matches struct {
	// Count is the matches in source or, in a build without source, the distinct strings that match.
	Count int
	// Places holds the first of them; Omitted counts the rest.
	Places  []Place
	Omitted int
	// Partial is set where a build does not list every string.
	Partial bool
}

// Places finds a pattern, and takes what surrounds it in up to limit places.
func (r Reach) Places(code *jsnav.Resolver, pattern Pattern, limit int) (Matches, error) {
	if !code.Program.HasSource() {
		return r.strings(code.Program, pattern, limit)
	}
	source := sourceOf(code.Program)
	found, err := pattern.find(source.Texts, source.spell, min(limit*r.Size, mostMatches))
	if err != nil {
		return Matches{}, err
	}
	matches := Matches{Count: found.Count, Omitted: found.Count}
	for inModule := range byText(found.Matches) {
		if len(matches.Places) == limit {
			break
		}
		places, err := r.placesIn(code, inModule, limit-len(matches.Places))
		if err != nil {
			return Matches{}, err
		}
		matches.Places = append(matches.Places, places...)
	}
	for _, place := range matches.Places {
		matches.Omitted -= len(place.hits)
	}
	return matches, nil
}

// placesIn gives the matches in one module their places. A place takes in those that it contains.
func (r Reach) placesIn(code *jsnav.Resolver, found []search.Match, limit int) ([]Place, error) {
	m, err := code.Module(found[0].Text)
	if err != nil {
		return nil, err
	}
	var places []Place
	var outermost statement
	for _, match := range found {
		if last := len(places) - 1; last >= 0 && match.Start < places[last].Offset+len(places[last].Text) {
			places[last].hits = append(places[last].hits, match.Start-places[last].Offset)
			continue
		}
		if len(places) == limit {
			break
		}
		place := r.placeAround(m.Node(match.Start, match.End), &outermost)
		for last := len(places) - 1; last >= 0 && places[last].Offset >= place.Offset; last-- {
			for _, hit := range places[last].hits {
				place.hits = append(place.hits, hit+places[last].Offset-place.Offset)
			}
			places = places[:last]
		}
		place.hits = append(place.hits, match.Start-place.Offset)
		slices.Sort(place.hits)
		places = append(places, place)
	}
	return places, nil
}
