package layout

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/history/timeline"
	"ccassay/internal/quote"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func historyNotes(h timeline.History) (document doc.Document) {
	if h.Kind != "" && h.Items == nil {
		document = append(document, doc.Paragraph{doc.Say("No such " + h.Kind + " are listed in the releases that could answer.")})
	}
	if changes := factChanges(h); changes != nil {
		document = append(document, changes)
	}
	if reasons := unknownReasons(h); reasons != nil {
		document = append(document, reasons)
	}
	document = append(document, reports.Evidence(firstSightings(h))...)
	return append(document, historyCoverage(h))
}

func factChanges(h timeline.History) (changes doc.Changes) {
	for _, item := range h.Items {
		for _, c := range item.Changes {
			changes = append(changes, doc.Paragraph{
				doc.Quote(item.Name), doc.Say(": " + c.Fact + " is "), doc.Quote(c.From), doc.Say(" in " + c.Before + ", "), doc.Quote(c.To), doc.Say(" in " + c.After),
			})
		}
	}
	return changes
}

// unknownReasons gives each reason once, with where it holds if that is soon said.
func unknownReasons(h timeline.History) (notes doc.Bullets) {
	const mostPlaces = 3
	var reasons []string
	placesOf := map[string][]string{}
	note := func(reason, place string) {
		if placesOf[reason] == nil {
			reasons = append(reasons, reason)
		}
		if len(placesOf[reason]) <= mostPlaces && !slices.Contains(placesOf[reason], place) {
			placesOf[reason] = append(placesOf[reason], place)
		}
	}
	for _, f := range followedIn(h) {
		for _, p := range f.periods() {
			if p.State == timeline.Unknown && !f.isCheck {
				note(p.Detail, versionRange(h.Versions, p.Start, p.End))
			}
		}
	}
	if h.Items == nil {
		for _, span := range h.Unlisted {
			note(span.Reason, strings.TrimSuffix(span.First+".."+span.Last, ".."+span.First))
		}
	}
	for _, reason := range reasons {
		places := placesOf[reason]
		if len(places) > mostPlaces {
			places[mostPlaces] = "and more"
		}
		notes = append(notes, doc.Paragraph{{Text: "? is unknown: " + reason + " (" + strings.Join(places, ", ") + ")", Style: doc.Dim}})
	}
	return notes
}

func firstSightings(h timeline.History) (evidence []finders.Evidence) {
	const mostShown = 10
	for _, marker := range h.Markers {
		if e := marker.Evidence; e != nil && len(evidence) < mostShown {
			evidence = append(evidence, finders.Evidence{Note: quote.Title(marker.Text) + " in " + e.Version, Excerpt: e.Excerpt, Command: e.Command})
		}
	}
	return evidence
}

func historyCoverage(h timeline.History) doc.Paragraph {
	published := doc.Plural(len(h.Versions), "published release") + " of " + versionRange(h.Versions, 0, len(h.Versions))
	if h.NotIndexed == nil {
		return doc.Paragraph{{Text: "The index answered for the " + published + ".", Style: doc.Dim}}
	}
	text := fmt.Sprintf("The index answered for %d of the %s. The others were never read, or were read by other rules. To read them, run this without --offline: ", len(h.Releases), published)
	return doc.Paragraph{{Text: text, Style: doc.Unsure}, doc.Quote(h.IndexCommand)}
}
