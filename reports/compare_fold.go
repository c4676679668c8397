package reports

import (
	"slices"

	"ccassay/finders/marker"
)

// mostUnfolded is the most releases that always get a column each.
const mostUnfolded = 8

// folded makes one column, labelled as a range, of each run of equal ones in a long table.
func folded(comparison marker.Table) marker.Table {
	if len(comparison.Releases) <= mostUnfolded {
		return comparison
	}
	short := marker.Table{Scope: comparison.Scope}
	for _, row := range comparison.Rows {
		short.Rows = append(short.Rows, marker.Row{Pattern: row.Pattern})
	}
	first := 0
	for i, release := range comparison.Releases {
		if i > 0 && equalColumns(comparison, first, i) {
			short.Releases[len(short.Releases)-1].Label = comparison.Releases[first].Label + ".." + release.Label
			continue
		}
		first, short.Releases = i, append(short.Releases, release)
		for r, row := range comparison.Rows {
			short.Rows[r].Cells = append(short.Rows[r].Cells, row.Cells[i])
		}
	}
	return short
}

func equalColumns(comparison marker.Table, a, b int) bool {
	return comparison.Releases[a].Basis == comparison.Releases[b].Basis && !slices.ContainsFunc(comparison.Rows, func(row marker.Row) bool {
		return row.Cells[a].String() != row.Cells[b].String() || row.Cells[a].Basis != row.Cells[b].Basis
	})
}
