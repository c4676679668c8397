// Package history sets releases side by side: compare, check, diff and bisect.
package history

import (
	"ccassay/finders"
	"ccassay/internal/program"
)

// Counted is the markers' counts in one release.
type Counted struct {
	program.Identity
	Basis  finders.Basis   `json:"basis"`
	Counts []finders.Count `json:"-"`
}

// CountMarkers counts the markers in one program.
func CountMarkers(p *program.Program, markers *finders.MarkerSet) (Counted, error) {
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
	finders.Count
	Change Change `json:"change,omitempty"`
}

// MarkerRow is one marker in every release.
type MarkerRow struct {
	finders.Marker
	Cells []Cell `json:"counts"`
}

// Comparison is the version comparison table.
type Comparison struct {
	Releases program.List[Counted]   `json:"releases"`
	Scope    finders.Scope           `json:"scope"`
	Rows     program.List[MarkerRow] `json:"markers"`
}

// Compare sets the counts side by side, in the order given.
func Compare(markers *finders.MarkerSet, releases []Counted) Comparison {
	comparison := Comparison{Releases: releases, Scope: markers.Scope}
	for i, marker := range markers.Markers {
		row := MarkerRow{Marker: marker, Cells: make([]Cell, len(releases))}
		var last finders.Count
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
func changeBetween(before, after finders.Count) Change {
	if before.Number == nil || after.Number == nil || *before.Number == *after.Number {
		return ""
	}
	// A zero has been looked for in the assets too, so it compares with a count there.
	againstAssets := before.Found() != after.Found() && (before.Basis == finders.BasisAssets || after.Basis == finders.BasisAssets)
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
