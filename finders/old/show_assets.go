package old

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/parallel"
)

// AssetMatch says that an embedded text holds a pattern.
type AssetMatch struct {
	// Location is that of the first match.
	finders.Location
	Matches int    `json:"matches"`
	Command string `json:"command"`
}

// AssetMatches finds a pattern in the texts that a release embeds beside its program.
func AssetMatches(p *finders.Program, pattern Pattern) ([]AssetMatch, error) {
	matches := make([]AssetMatch, len(p.Assets))
	err := parallel.For(len(p.Assets), func(i int) error {
		text, err := p.Assets[i].Text()
		if err != nil || text == nil {
			return err
		}
		found, err := pattern.find([][]byte{text}, asTyped, 1)
		for _, first := range found.Matches {
			at := finders.Location{Module: strings.Clone(p.Assets[i].Name), Offset: first.Start}
			matches[i] = AssetMatch{at, found.Count, showAt(at, p.Argument)}
		}
		return err
	})
	return slices.DeleteFunc(matches, func(m AssetMatch) bool { return m.Matches == 0 }), err
}
