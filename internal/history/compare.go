// Package history sets releases side by side: compare, check, diff and bisect.
package history

import (
	"ccassay/finders"
	"ccassay/finders/old"
)

// Counted is the markers' counts in one release.
type Counted struct {
	finders.Identity
	Basis  old.Basis   `json:"basis"`
	Counts []old.Count `json:"-"`
}

// CountMarkers counts the markers in one program.
func CountMarkers(p *finders.Program, markers *old.MarkerSet) (Counted, error) {
	counts, err := markers.Count(p)
	return Counted{Identity: p.Identity, Basis: markers.Basis(p), Counts: counts}, err
}

// Change is how a count differs from the last known one before it.
type Change string

// The changes. A count that is the same, or cannot be compared, has none.
const (
	MarkerAdded   Change = "added"
	MarkerRemoved Change = "removed"
	MarkerMore    Change = "more"
	MarkerFewer   Change = "fewer"
)

// Cell is one marker in one release.
type Cell struct {
	old.Count
	Change Change `json:"change,omitempty"`
}

// MarkerRow is one marker in every release.
type MarkerRow struct {
	old.Marker
	Cells []Cell `json:"counts"`
}

// Comparison is the version comparison table.
type Comparison struct {
	Releases finders.List[Counted]   `json:"releases"`
	Scope    old.Scope               `json:"scope"`
	Rows     finders.List[MarkerRow] `json:"markers"`
}

// Compare sets the counts side by side, in the order given.
func Compare(markers *old.MarkerSet, releases []Counted) Comparison {
	comparison := Comparison{Releases: releases, Scope: markers.Scope}
	for i, marker := range markers.Markers {
		row := MarkerRow{Marker: marker, Cells: make([]Cell, len(releases))}
		var last old.Count
		for r, release := range releases {
			count := release.Counts[i]
			row.Cells[r] = Cell{Count: count, Change: changeBetween(last, count)}
			if count.Number != nil {
				last = count
			}
		}
		comparison.Rows = append(comparison.Rows, row)
	}
	return comparison
}

// changeBetween never reports a change across a change of basis: a compiler
// drops names and folds constants, so even presence can differ in the same program.
func changeBetween(before, after old.Count) Change {
	if before.Number == nil || after.Number == nil || *before.Number == *after.Number {
		return ""
	}
	// A zero has been looked for in the assets too, so it compares with a count there.
	againstAssets := before.Found() != after.Found() && (before.Basis == old.BasisAssets || after.Basis == old.BasisAssets)
	switch {
	case before.Basis != after.Basis && !againstAssets:
		return ""
	case !before.Found():
		return MarkerAdded
	case !after.Found():
		return MarkerRemoved
	case *after.Number > *before.Number:
		return MarkerMore
	}
	return MarkerFewer
}
