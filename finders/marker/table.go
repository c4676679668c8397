package marker

import (
	"ccassay/finders"
	"ccassay/finders/query"
)

// Change is how a count differs from the last known one before it.
type Change string

// The changes. A count that is the same, or cannot be compared, has none.
const (
	Added   Change = "added"
	Removed Change = "removed"
	More    Change = "more"
	Fewer   Change = "fewer"
)

// Cell is one marker in one release.
type Cell struct {
	Count
	Change Change `json:"change,omitempty"`
}

// Row is one marker in every release.
type Row struct {
	query.Pattern
	Cells []Cell `json:"counts"`
}

// Table is the version comparison table.
type Table struct {
	Releases finders.List[Column] `json:"releases"`
	Scope    Scope                `json:"scope"`
	Rows     finders.List[Row]    `json:"markers"`
}

// Compare sets the counts side by side, in the order given.
func Compare(markers *Set, releases []Column) Table {
	table := Table{Releases: releases, Scope: markers.Scope}
	for i, marker := range markers.Markers {
		row := Row{Pattern: marker, Cells: make([]Cell, len(releases))}
		var last Count
		for r, release := range releases {
			count := release.Counts[i]
			row.Cells[r] = Cell{Count: count, Change: ChangeBetween(last, count)}
			if count.Number != nil {
				last = count
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// ChangeBetween never reports a change across a change of basis: a compiler
// drops names and folds constants, so even presence can differ in the same program.
func ChangeBetween(before, after Count) Change {
	if before.Number == nil || after.Number == nil || *before.Number == *after.Number {
		return ""
	}
	// A zero has been looked for in the assets too, so it compares with a count there.
	againstAssets := before.Found() != after.Found() && (before.Basis == query.BasisAssets || after.Basis == query.BasisAssets)
	switch {
	case before.Basis != after.Basis && !againstAssets:
		return ""
	case !before.Found():
		return Added
	case !after.Found():
		return Removed
	case *after.Number > *before.Number:
		return More
	}
	return Fewer
}
