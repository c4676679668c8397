package marker

import (
	"strconv"

	"ccassay/finders"
	"ccassay/finders/query"
)

// Count is one marker in one release. It holds no reference to the release's bytes.
type Count struct {
	// Number is nil when it is unknown, and then Reason says why.
	Number *int            `json:"count"`
	Basis  query.Basis     `json:"basis"`
	Reason finders.Unknown `json:"reason,omitempty"`
	// First is the first match, if there is one.
	First *Sighting `json:"first,omitempty"`
	// Pieces is the parts of templates from which the marker could be put together.
	Pieces []Sighting `json:"pieces,omitempty"`
}

// Sighting is a match with the text around it.
type Sighting struct {
	finders.Location
	Excerpt string `json:"excerpt"`
}

// Found reports whether the marker is known to be there.
func (c Count) Found() bool { return c.Number != nil && *c.Number > 0 }

// String is the number, or ? for unknown.
func (c Count) String() string {
	if c.Number == nil {
		return "?"
	}
	return strconv.Itoa(*c.Number)
}

// Column is the markers' counts in one release.
type Column struct {
	finders.Identity
	// Basis is what the counts rest on, unless a count names another.
	Basis  query.Basis `json:"basis"`
	Counts []Count     `json:"-"`
}

// Count counts each marker in one build.
func (s *Set) Count(b *query.Build) Column {
	column := Column{Identity: b.Identity, Basis: b.Basis()}
	var all []query.Matches
	if s.Scope == ScopeProgram {
		all = b.Find(s.Markers, 1)
	} else {
		column.Basis = query.Basis(s.Scope)
		all = b.Search(column.Basis, s.Markers, 1)
	}
	for _, matches := range all {
		column.Counts = append(column.Counts, countOf(matches))
	}
	return column
}

func countOf(matches query.Matches) Count {
	const margin, pieceMargin = 40, 8
	count := Count{Basis: matches.Basis, Reason: matches.Unknown}
	if matches.Unknown == "" {
		count.Number = &matches.Count
	}
	if matches.Found() {
		count.First = &Sighting{matches.First[0].Location, matches.First[0].Excerpt(margin)}
	}
	for _, piece := range matches.Pieces {
		count.Pieces = append(count.Pieces, Sighting{piece.Location, piece.Excerpt(pieceMargin)})
	}
	return count
}
