package reports

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/history"
)

// Compare lays out the version comparison table with what its cells leave unsaid.
func Compare(comparison history.Comparison) Document {
	document := Document{CompareTable(comparison)}
	if changes := markerChanges(comparison); changes != nil {
		document = append(document, changes)
	}
	if notes := CompareNotes(comparison); notes != nil {
		document = append(document, notes)
	}
	return document
}

// CompareBare is the table for a spreadsheet: each cell is a number or ?.
func CompareBare(comparison history.Comparison) Document {
	return Document{markerTable(comparison, func(cell history.Cell, _ finders.Basis) Span { return Say(cell.String()) })}
}

// CompareTable is the table for people, in which changes stand out.
func CompareTable(comparison history.Comparison) Table { return markerTable(comparison, countSpan) }

func markerTable(comparison history.Comparison, spell func(history.Cell, finders.Basis) Span) Table {
	table := Table{Header: []string{"marker"}, Numeric: true}
	for _, release := range comparison.Releases {
		title := release.Label
		if release.Basis != finders.BasisSource {
			title += " (" + string(release.Basis) + ")"
		}
		table.Header = append(table.Header, title)
	}
	for _, row := range comparison.Rows {
		cells := []Span{Quote(row.Text)}
		for i, cell := range row.Cells {
			cells = append(cells, spell(cell, comparison.Releases[i].Basis))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

func countSpan(cell history.Cell, column finders.Basis) Span {
	span := Say(cell.String())
	if cell.Basis != column {
		span.Text += " in " + string(cell.Basis)
	}
	switch {
	case cell.Number == nil:
		span.Style = Unsure
	case cell.Change == history.MarkerAdded || cell.Change == history.MarkerMore:
		span = Span{Text: "▲ " + span.Text, Style: Strong}
	case cell.Change != "":
		span = Span{Text: "▼ " + span.Text, Style: Strong}
	}
	return span
}

// markerChanges says in words where markers come and go.
func markerChanges(comparison history.Comparison) Bullets {
	var list Bullets
	for _, row := range comparison.Rows {
		var events []string
		for i, cell := range row.Cells {
			if cell.Change == history.MarkerAdded || cell.Change == history.MarkerRemoved {
				events = append(events, fmt.Sprintf("%s by %s", cell.Change, comparison.Releases[i].Label))
			}
		}
		if events != nil {
			list = append(list, Paragraph{Quote(row.Text), Say(": " + strings.Join(events, ", "))})
		}
	}
	return list
}

// CompareNotes explains each ?, and each count that is not of the source.
func CompareNotes(comparison history.Comparison) Bullets {
	var notes []string
	releasesOf := map[string][]string{}
	note := func(text, release string) {
		if releasesOf[text] == nil {
			notes = append(notes, text)
		}
		if !slices.Contains(releasesOf[text], release) {
			releasesOf[text] = append(releasesOf[text], release)
		}
	}
	for i, release := range comparison.Releases {
		if release.Basis == finders.BasisStrings {
			note("(strings) counts the distinct strings and constant arrays that hold a marker, which cannot be compared with a count in source", release.Label)
		}
		for _, row := range comparison.Rows {
			if cell := row.Cells[i]; cell.Number == nil {
				note("? is unknown: "+cell.Reason, release.Label)
			} else if cell.Basis != release.Basis {
				note("a marker that the program lacks is counted in its text assets", release.Label)
			}
		}
	}
	var list Bullets
	for _, text := range notes {
		releases := strings.Join(releasesOf[text], ", ")
		if len(releasesOf[text]) > 3 {
			releases = Plural(len(releasesOf[text]), "release")
		}
		list = append(list, Paragraph{{Text: text + " (" + releases + ")", Style: Dim}})
	}
	return list
}
