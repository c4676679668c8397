package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// Compare lays out the version comparison table with what its cells leave unsaid.
func Compare(comparison marker.Table) doc.Document {
	shown := folded(comparison)
	document := doc.Document{CompareTable(shown)}
	if changes := markerChanges(comparison); changes != nil {
		document = append(document, changes)
	}
	notes := CompareNotes(comparison)
	if len(shown.Releases) < len(comparison.Releases) {
		notes = append(notes, doc.Paragraph{{Text: "A..B stands for the compared releases from A to B, whose columns are equal; --format csv has each", Style: doc.Dim}})
	}
	if notes != nil {
		document = append(document, notes)
	}
	return append(document, Evidence(pieceEvidence(comparison))...)
}

// pieceEvidence shows, for the first few markers that could be put together, the pieces in the last release that has them.
func pieceEvidence(comparison marker.Table) (evidence []finders.Evidence) {
	const mostPieces = 20
	for _, row := range comparison.Rows {
		var pieces []finders.Evidence
		for i, cell := range row.Cells {
			if cell.Pieces != nil {
				pieces = nil
			}
			for _, piece := range cell.Pieces {
				note := "a piece of " + strconv.Quote(quote.Title(row.Text)) + " in " + comparison.Releases[i].Label
				pieces = append(pieces, finders.Evidence{Note: note, Location: piece.Location, Excerpt: piece.Excerpt})
			}
		}
		evidence = append(evidence, pieces...)
	}
	return evidence[:min(len(evidence), mostPieces)]
}

// CompareBare is the table for a spreadsheet: each cell is a number or ?.
func CompareBare(comparison marker.Table) doc.Document {
	return doc.Document{markerTable(comparison, func(cell marker.Cell, _ query.Basis) doc.Span { return doc.Say(cell.String()) })}
}

// CompareTable is the table for people, in which changes stand out.
func CompareTable(comparison marker.Table) doc.Table { return markerTable(comparison, countSpan) }

func markerTable(comparison marker.Table, spell func(marker.Cell, query.Basis) doc.Span) doc.Table {
	table := doc.Table{Header: []string{"marker"}, Numeric: true}
	for _, release := range comparison.Releases {
		title := release.Label
		if release.Basis != query.BasisSource {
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

func countSpan(cell marker.Cell, column query.Basis) doc.Span {
	span := doc.Say(cell.String())
	if cell.Basis != column {
		span.Text += " in " + string(cell.Basis)
	}
	switch {
	case cell.Number == nil:
		span.Style = doc.Unsure
	case cell.Change == marker.Added || cell.Change == marker.More:
		span = doc.Span{Text: "▲ " + span.Text, Style: doc.Strong}
	case cell.Change != "":
		span = doc.Span{Text: "▼ " + span.Text, Style: doc.Strong}
	}
	return span
}

// markerChanges says in words where markers come and go.
func markerChanges(comparison marker.Table) doc.Bullets {
	var lines doc.Bullets
	for _, row := range comparison.Rows {
		var events []string
		for i, cell := range row.Cells {
			if cell.Change == marker.Added || cell.Change == marker.Removed {
				events = append(events, fmt.Sprintf("%s by %s", cell.Change, comparison.Releases[i].Label))
			}
		}
		if events != nil {
			lines = append(lines, doc.Paragraph{doc.Quote(row.Text), doc.Say(": " + strings.Join(events, ", "))})
		}
	}
	return lines
}

// CompareNotes explains each ?, and each count that is not of the source.
func CompareNotes(comparison marker.Table) doc.Bullets {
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
		if release.Basis == query.BasisStrings {
			note("(strings) counts the distinct strings and constant arrays that hold a marker, which cannot be compared with a count in source", release.Label)
		}
		for _, row := range comparison.Rows {
			if cell := row.Cells[i]; cell.Number == nil {
				note("? is unknown: "+string(cell.Reason), release.Label)
			} else if cell.Basis != release.Basis {
				note("a marker that the program lacks is counted in its text assets", release.Label)
			}
		}
	}
	var lines doc.Bullets
	for _, text := range notes {
		releases := strings.Join(releasesOf[text], ", ")
		if len(releasesOf[text]) > 3 {
			releases = doc.Plural(len(releasesOf[text]), "release")
		}
		lines = append(lines, doc.Paragraph{{Text: text + " (" + releases + ")", Style: doc.Dim}})
	}
	return lines
}
