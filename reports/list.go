package reports

import (
	"encoding/csv"
	"errors"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/internal/program"
)

// WriteList writes each item as it comes, since a release has hundreds of thousands of strings.
func WriteList(out Output, release program.Identity, listing finders.Listing) error {
	w := out.buffered()
	switch {
	case out.Format == JSON:
		if err := w.listJSON(out, release, listing); err != nil {
			return err
		}
	case listing.Unknown != "" && out.Format == CSV:
		return errors.New(listing.Kind + " unknown: " + listing.Unknown)
	case listing.Unknown != "":
		return out.Render(Document{Paragraph{Say(listing.Kind + " in " + release.Label + ": "), verdictSpan(program.Unknown), Say(": " + listing.Unknown + ".")}})
	case out.Format == CSV:
		return listCSV(out, listing)
	case out.Format == Markdown:
		(&markdownWriter{*w}).list(release, listing)
	case listing.Kind == finders.KindStrings:
		for item := range listing.Items {
			w.put(Visible(item.Name), "\n")
		}
	default:
		var table Table
		for item := range listing.Items {
			table.Rows = append(table.Rows, []Span{Quote(item.Name), {Text: place(item.Location), Style: Dim}, Say(factSummary(item.Facts))})
		}
		table.text(w)
	}
	return w.Flush()
}

// factSummary puts an item's known facts on one short line.
func factSummary(facts program.Facts) string {
	const longest = 100
	var parts []string
	for _, fact := range facts {
		switch {
		case fact.Name == "description":
			if fact.Known() {
				parts = append(parts, shortened(fact.Text, longest))
			}
		case fact.Known():
			parts = append(parts, fact.Name+": "+shortened(fact.Text, longest))
		default:
			parts = append(parts, fact.Name+": "+string(program.Unknown))
		}
	}
	return strings.Join(parts, "; ")
}

func shortened(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return program.Excerpt([]byte(text[:longest+1]), 0, longest, 0) + "…"
}

func (w *markdownWriter) list(release program.Identity, listing finders.Listing) {
	document := Document{Heading{Level: 1, Text: listing.Kind + " in " + release.Label}}
	for _, note := range listing.Notes {
		document = append(document, Paragraph{Say(note)})
	}
	w.document(append(document, Table{Header: []string{"name", "place", "facts"}}))
	for item := range listing.Items {
		w.row([]Span{Quote(item.Name), Quote(place(item.Location)), Quote(factSummary(item.Facts))})
	}
}

// listCSV has a column for each fact that some item has, and one for a prompt's text.
func listCSV(out Output, listing finders.Listing) error {
	var facts []string
	if listing.Kind != finders.KindStrings {
		for item := range listing.Items {
			for _, fact := range item.Facts {
				if !slices.Contains(facts, fact.Name) {
					facts = append(facts, fact.Name)
				}
			}
		}
	}
	cells := append([]string{"name", "module", "offset"}, facts...)
	if listing.Kind == finders.KindPrompts {
		cells = append(cells, "text")
	}
	w := csv.NewWriter(out.buffered().Writer)
	_ = w.Write(cells) // the error stays in w
	for item := range listing.Items {
		cells = append(cells[:0], item.Name, item.Module, strconv.Itoa(item.Offset))
		for _, name := range facts {
			fact, _ := item.Facts.Find(name)
			if !fact.Known() {
				fact.Text = "?"
			}
			cells = append(cells, fact.Text)
		}
		if listing.Kind == finders.KindPrompts {
			cells = append(cells, item.Text)
		}
		_ = w.Write(csvRecord(cells, func(cell string) string { return cell }))
	}
	w.Flush()
	return w.Error()
}
