package layout

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders/requests"
	"ccassay/internal/assay"
	"ccassay/internal/history/diff"
	"ccassay/internal/quote"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// By default the section takes at most 80 lines, each under 400 characters.
const mostOutlineLines, mostEditLines, mostEditsOfAText, longestEdit = 24, 48, 6, 110

// Requests lays out how two first requests differ: an outline, and then the words of each text that changed.
func Requests(d assay.RequestDiff, all bool) doc.Document {
	document := doc.Document{doc.Heading{Level: 2, Text: "First request" + reports.ConfigurationSuffix(d.Configuration)}}
	if len(d.Changes) == 0 {
		return append(document, doc.Paragraph{{Text: "The requests are the same", Style: doc.Good}, doc.Say(", but for the version and what varies from run to run.")})
	}
	lines := mostOutlineLines
	if all {
		lines = 0
	}
	document = append(document, doc.Paragraph{doc.Say(doc.Plural(len(d.Changes), "change") + ". " + reports.RequestSize(d.Difference))}, reports.RequestOutline(d.Changes, lines))
	if d.Changes[0].Part == requests.Model && d.Configuration.Model == "" {
		document = append(document, doc.Paragraph{doc.Say("A release words its request for the model. To see what the release alone changed, add "), doc.Quote("--model " + d.Changes[0].Before)})
	}
	return append(document, textChanges(d.Changes, all)...)
}

// textChanges starts with the system prompt and the messages, and shares its room between the texts.
func textChanges(changes []requests.Change, all bool) (document doc.Document) {
	const linesOfATitle = 3
	texts := slices.DeleteFunc(slices.Clone(changes), func(c requests.Change) bool { return !reports.IsText(c) })
	tools := slices.IndexFunc(texts, func(c requests.Change) bool { return c.Part != requests.ToolPart })
	texts = slices.Concat(texts[max(tools, 0):], texts[:max(tools, 0)])
	room, leftOut := mostEditLines, 0
	for _, c := range texts {
		edits := diff.WordEdits(c.Before, c.After)
		shown := len(edits)
		if !all {
			shown = max(min(shown, mostEditsOfAText, room-linesOfATitle), 0)
		}
		leftOut += len(edits) - shown
		if shown == 0 {
			continue
		}
		var lines doc.Changes
		for _, edit := range edits[:shown] {
			if !all {
				edit = shortenEdit(edit)
			}
			lines = append(lines, editSpans(edit))
		}
		title := doc.Paragraph{{Text: quote.Capitalised(string(c.Part)), Style: doc.Strong}, doc.Say(" "), doc.Quote(quote.Title(c.Name)), doc.Say(strings.TrimSuffix(" "+c.Aspect, " "))}
		document, room = append(document, title, lines), room-linesOfATitle-shown
	}
	if leftOut > 0 {
		document = append(document, doc.Paragraph{doc.Say(fmt.Sprintf("%s not shown. ", doc.Plural(leftOut, "more edit"))), doc.Quote("--all"), doc.Say(" shows every one whole.")})
	}
	return document
}

func shortenEdit(edit diff.Edit) diff.Edit {
	const longestContext = 60
	edit.Deleted, edit.Inserted = quote.Shorten(edit.Deleted, longestEdit), quote.Shorten(edit.Inserted, longestEdit)
	edit.Before = quote.Excerpt([]byte(edit.Before), len(edit.Before), len(edit.Before), longestContext)
	edit.After = quote.Shorten(edit.After, longestContext)
	return edit
}
