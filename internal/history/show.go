package history

import (
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/old"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
)

// ShowOptions are the choices of show.
type ShowOptions struct {
	// Limit is the most places to print, and Size the most bytes of source in one.
	Limit, Size int
	// Follow lists names whose definitions to print. Each can come from a definition before it.
	Follow []string
}

// Search is how often a pattern occurs in one release.
type Search struct {
	// Basis is "source", or "strings" for a build without source.
	Basis   string `json:"basis"`
	Matches int    `json:"matches"`
	// Partial is set where a build does not list every string, so that no match proves nothing.
	Partial bool                         `json:"partial"`
	Assets  finders.List[old.AssetMatch] `json:"assets"`
}

// Shown is the result of show for one release.
type Shown struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	// Search is nil for a location.
	Search   *Search                   `json:"search,omitempty"`
	Snippets finders.List[old.Snippet] `json:"snippets"`
	// Omitted counts the matches beyond the limit.
	Omitted     int                       `json:"omitted"`
	Definitions finders.List[old.Snippet] `json:"definitions"`
}

// Show lays out what surrounds each match of a pattern.
func Show(p *finders.Program, pattern old.Pattern, options ShowOptions) (Shown, error) {
	search, matches, err := searchFor(p, pattern, options.reach(), options.Limit)
	if err != nil {
		return Shown{}, err
	}
	shown, err := options.layOut(p, matches.Places)
	shown.Search, shown.Omitted = &search, matches.Omitted
	return shown, err
}

// ShowAt lays out what surrounds a location.
func ShowAt(p *finders.Program, at finders.Location, options ShowOptions) (Shown, error) {
	place, err := options.reach().PlaceAt(jsnav.New(p), at)
	if err != nil {
		return Shown{}, err
	}
	return options.layOut(p, []old.Place{place})
}

func (o ShowOptions) reach() old.Reach { return old.Reach{Size: o.Size, Neighbours: true} }

func searchFor(p *finders.Program, pattern old.Pattern, reach old.Reach, limit int) (search Search, matches old.Matches, err error) {
	err = parallel.Do(
		func() (err error) {
			matches, err = reach.Places(jsnav.New(p), pattern, limit)
			return err
		},
		func() (err error) {
			search.Assets, err = old.AssetMatches(p, pattern)
			return err
		},
	)
	search.Basis, search.Matches, search.Partial = "source", matches.Count, matches.Partial
	if !p.HasSource() {
		search.Basis = "strings"
	}
	return search, matches, err
}

func (o ShowOptions) layOut(p *finders.Program, places []old.Place) (Shown, error) {
	shown := Shown{Releases: []finders.Identity{p.Identity}}
	for _, place := range places {
		shown.Snippets = append(shown.Snippets, place.Snippet(p.Argument))
	}
	for _, spelling := range o.Follow {
		var definitions []old.Place
		for _, place := range places {
			name, _ := place.Named(spelling)
			definition, ok := o.reach().Definition(name)
			if ok && !slices.ContainsFunc(definitions, func(d old.Place) bool { return d.Location == definition.Location }) {
				definitions = append(definitions, definition)
				shown.Definitions = append(shown.Definitions, definition.Snippet(p.Argument))
			}
		}
		if definitions == nil {
			return Shown{}, cannotFollow(spelling, p)
		}
		places = append(places, definitions...)
	}
	return shown, nil
}

func cannotFollow(spelling string, p *finders.Program) error {
	if !p.HasSource() {
		return fmt.Errorf("cannot follow %q: %s has no source", spelling, p.Label)
	}
	return fmt.Errorf("cannot follow %q: the code shown from %s uses no variable or function of that name that the program defines", spelling, p.Label)
}
