package reports

import (
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// WriteList writes each item as it comes, since a release has hundreds of thousands of strings.
func WriteList(out doc.Output, release finders.Identity, listing list.Listing) error {
	switch {
	case out.Format == doc.JSON:
		return writeListJSON(out, release, listing)
	case listing.Unknown != "" && out.Format == doc.CSV:
		return errors.New(listing.Kind + " unknown: " + string(listing.Unknown))
	case listing.Unknown != "":
		return out.Render(doc.Document{doc.Paragraph{doc.Say(listing.Kind + " in " + release.Label + ": "), Verdict(finders.VerdictUnknown), doc.Say(": " + string(listing.Unknown) + ".")}})
	case out.Format == doc.CSV:
		return out.Render(doc.Document{listSpreadsheet(listing)})
	case out.Format == doc.Markdown:
		return out.Render(listPage(release, listing))
	case listing.Kind == list.Strings:
		return out.Render(doc.Document{doc.Lines(eachItem(listing, func(item list.Item) string { return item.Name }))})
	}
	return out.Render(doc.Document{doc.LongTable{Rows: eachItem(listing, func(item list.Item) []doc.Span {
		return []doc.Span{doc.Quote(item.Name), {Text: Place(item.Location), Style: doc.Dim}, doc.Say(FactSummary(item.Facts))}
	})}})
}

func eachItem[Row string | []byte | []doc.Span](listing list.Listing, layOut func(list.Item) Row) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for item := range listing.Items {
			if !yield(layOut(item)) {
				return
			}
		}
	}
}

// FactSummary puts an item's known facts on one short line.
func FactSummary(facts finders.Facts) string {
	const longest = 100
	var parts []string
	for _, fact := range facts {
		switch {
		case fact.Name == "description":
			if fact.Known() {
				parts = append(parts, quote.Shorten(fact.Text, longest))
			}
		case fact.Known():
			parts = append(parts, fact.Name+": "+quote.Shorten(fact.Text, longest))
		default:
			parts = append(parts, fact.Name+": "+string(finders.VerdictUnknown))
		}
	}
	return strings.Join(parts, "; ")
}

func listPage(release finders.Identity, listing list.Listing) doc.Document {
	document := doc.Document{doc.Heading{Level: 1, Text: listing.Kind + " in " + release.Label}}
	for _, note := range listing.Notes {
		document = append(document, doc.Paragraph{doc.Say(note)})
	}
	return append(document, doc.LongTable{Header: []string{"name", "place", "facts"}, Rows: eachItem(listing, func(item list.Item) []doc.Span {
		return []doc.Span{doc.Quote(item.Name), doc.Quote(Place(item.Location)), doc.Quote(FactSummary(item.Facts))}
	})})
}

// listSpreadsheet has a column for each fact that some item has, and one for a prompt's text.
func listSpreadsheet(listing list.Listing) doc.LongTable {
	var facts []string
	if listing.Kind != list.Strings {
		for item := range listing.Items {
			for _, fact := range item.Facts {
				if !slices.Contains(facts, fact.Name) {
					facts = append(facts, fact.Name)
				}
			}
		}
	}
	header := append([]string{"name", "module", "offset"}, facts...)
	if listing.Kind == list.Prompts {
		header = append(header, "text")
	}
	var cells []doc.Span
	return doc.LongTable{Header: header, Rows: eachItem(listing, func(item list.Item) []doc.Span {
		cells = append(cells[:0], doc.Say(item.Name), doc.Say(item.Module), doc.Say(strconv.Itoa(item.Offset)))
		for _, name := range facts {
			fact, _ := item.Facts.Find(name)
			if !fact.Known() {
				fact.Text = "?"
			}
			cells = append(cells, doc.Say(fact.Text))
		}
		if listing.Kind == list.Prompts {
			cells = append(cells, doc.Say(item.Text))
		}
		return cells
	})}
}
