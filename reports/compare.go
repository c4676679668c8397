package reports

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders/old"
	"ccassay/internal/history"
	doc "ccassay/reports/document"
)

// Compare lays out the version comparison table with what its cells leave unsaid.
func Compare(comparison history.Comparison) doc.Document {
	document := doc.Document{CompareTable(comparison)}
	if changes := markerChanges(comparison); changes != nil {
		document = append(document, changes)
	}
	if notes := CompareNotes(comparison); notes != nil {
		document = append(document, notes)
	}
	return document
}

// CompareBare is the table for a spreadsheet: each cell is a number or ?.
func CompareBare(comparison history.Comparison) doc.Document {
	return doc.Document{markerTable(comparison, func(cell history.Cell, _ old.Basis) doc.Span { return doc.Say(cell.String()) })}
}

// CompareTable is the table for people, in which changes stand out.
func CompareTable(comparison history.Comparison) doc.Table { return markerTable(comparison, countSpan) }

func markerTable(comparison history.Comparison, spell func(history.Cell, old.Basis) doc.Span) doc.Table {
	table := doc.Table{Header: []string{"marker"}, Numeric: true}
	for _, release := range comparison.Releases {
		title := release.Label
		if release.Basis != old.BasisSource {
			title += " (" + string(release.Basis) + ")"
		}
		table.Header = append(table.Header, title)
	}
	for _, row := range comparison.Rows {
		cells := []doc.Span{doc.Quote(row.Text)}
		for i, cell := range row.Cells {
			cells = append(cells, spell(cell, comparison.Releases[i].Basis))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

func countSpan(cell history.Cell, column old.Basis) doc.Span {
	span := doc.Say(cell.String())
	if cell.Basis != column {
		span.Text += " in " + string(cell.Basis)
	}
	switch {
	case cell.Number == nil:
		span.Style = doc.Unsure
	case cell.Change == history.MarkerAdded || cell.Change == history.MarkerMore:
		span = doc.Span{Text: "▲ " + span.Text, Style: doc.Strong}
	case cell.Change != "":
		span = doc.Span{Text: "▼ " + span.Text, Style: doc.Strong}
	}
	return span
}

// markerChanges says in words where markers come and go.
func markerChanges(comparison history.Comparison) doc.Bullets {
	var list doc.Bullets
	for _, row := range comparison.Rows {
		var events []string
		for i, cell := range row.Cells {
			if cell.Change == history.MarkerAdded || cell.Change == history.MarkerRemoved {
				events = append(events, fmt.Sprintf("%s by %s", cell.Change, comparison.Releases[i].Label))
			}
		}
		if events != nil {
			list = append(list, doc.Paragraph{doc.Quote(row.Text), doc.Say(": " + strings.Join(events, ", "))})
		}
	}
	return list
}

// CompareNotes explains each ?, and each count that is not of the source.
func CompareNotes(comparison history.Comparison) doc.Bullets {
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
		if release.Basis == old.BasisStrings {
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
	var list doc.Bullets
	for _, text := range notes {
		releases := strings.Join(releasesOf[text], ", ")
		if len(releasesOf[text]) > 3 {
			releases = doc.Plural(len(releasesOf[text]), "release")
		}
		list = append(list, doc.Paragraph{{Text: text + " (" + releases + ")", Style: doc.Dim}})
	}
	return list
}
