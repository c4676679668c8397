// Package show prints the code around a text, and how it differs between two releases.
package show

import (
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
)

// Options are the choices of show.
type Options struct {
	// Limit is the most places to print, and Size the most bytes of source in one.
	Limit, Size int
	// Follow lists names whose definitions to print. Each can come from a definition before it.
	Follow []string
}

// Search is how often a pattern occurs in one release.
type Search struct {
	Basis query.Basis `json:"basis"`
	// Matches is nil when it is unknown, and then Unknown says why.
	Matches *int            `json:"matches"`
	Unknown finders.Unknown `json:"unknown,omitempty"`
	// Partial is set where a build does not list every string, so that no match proves nothing.
	Partial bool                     `json:"partial"`
	Assets  finders.List[AssetMatch] `json:"assets"`
	// CodeUnknown says why a build without source shows only its strings, and not the functions that use them.
	CodeUnknown finders.Unknown `json:"code_unknown,omitempty"`
}

// AssetMatch says that an embedded text holds a pattern.
type AssetMatch struct {
	// Location is that of the first match.
	finders.Location
	Matches int    `json:"matches"`
	Command string `json:"command"`
}

// Shown is the result of show for one release.
type Shown struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	// Search is nil for a location.
	Search   *Search               `json:"search,omitempty"`
	Snippets finders.List[Snippet] `json:"snippets"`
	// Omitted counts the matches beyond the limit.
	Omitted     int                   `json:"omitted"`
	Definitions finders.List[Snippet] `json:"definitions"`
}

// Matches lays out what surrounds each match of a pattern.
func Matches(b *query.Build, pattern query.Pattern, options Options) (Shown, error) {
	matches, err := options.reach().find(b, pattern, options.Limit)
	if err != nil {
		return Shown{}, err
	}
	shown, err := options.layOut(b, matches.places)
	shown.Search, shown.Omitted = &matches.Search, matches.omitted
	return shown, err
}

// At lays out what surrounds a location.
func At(b *query.Build, at finders.Location, options Options) (Shown, error) {
	place, err := options.reach().placeAt(b, at)
	if err != nil {
		return Shown{}, err
	}
	return options.layOut(b, []Place{place})
}

func (o Options) reach() extent { return extent{Size: o.Size, Neighbours: true} }

func (o Options) layOut(b *query.Build, places []Place) (Shown, error) {
	shown := Shown{Releases: []finders.Identity{b.Identity}}
	for _, place := range places {
		shown.Snippets = append(shown.Snippets, place.Snippet(b))
	}
	for _, spelling := range o.Follow {
		if b.Basis() == query.BasisStrings {
			definition, err := o.reach().functionNamed(b, spelling)
			if err != nil {
				return Shown{}, err
			}
			shown.Definitions = append(shown.Definitions, definition.Snippet(b))
			continue
		}
		var definitions []Place
		for _, place := range places {
			name, _ := place.piece().Named(spelling)
			definition, ok := o.reach().definition(name)
			if ok && !slices.ContainsFunc(definitions, func(d Place) bool { return d.Location == definition.Location }) {
				definitions = append(definitions, definition)
				shown.Definitions = append(shown.Definitions, definition.Snippet(b))
			}
		}
		if definitions == nil {
			return Shown{}, cannotFollow(spelling, b)
		}
		places = append(places, definitions...)
	}
	return shown, nil
}

func cannotFollow(spelling string, b *query.Build) error {
	if b.Basis() == query.BasisStrings {
		return fmt.Errorf("cannot follow %q: %s has no source, so only a function such as f1200 can be followed, and only in one release", spelling, b.Label)
	}
	return fmt.Errorf("cannot follow %q: the code shown from %s uses no variable or function of that name that the program defines", spelling, b.Label)
}
