package layout

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/internal/history/diff"
	"ccassay/internal/quote"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// itemEntries gives each item of a kind its lines: what was removed first, since that is what breaks something.
func itemEntries(kind string, d *diff.KindDiff, whole bool) (entries []doc.Delta) {
	for _, item := range d.RemovedItems {
		entries = append(entries, itemEntry(doc.Removed, kind, item, whole))
	}
	for _, item := range d.AddedItems {
		entries = append(entries, itemEntry(doc.Added, kind, item, whole))
	}
	for _, item := range d.Changed {
		entries = append(entries, changedEntry(kind, item, whole))
	}
	return entries
}

func itemEntry(mark doc.Mark, kind string, item list.Item, whole bool) doc.Delta {
	if kind == list.Prompts {
		audience, _ := item.Facts.Find(list.FactFor)
		owner, _ := item.Facts.Find(diff.FactOwner)
		name := promptName(owner.Text, item.Name, list.Audience(audience.Text), item.Location)
		if isBundled(list.Audience(audience.Text)) {
			return doc.Delta{{Mark: mark, Text: name}}
		}
		style := map[doc.Mark]doc.Style{doc.Added: doc.Inserted, doc.Removed: doc.Deleted}[mark]
		text := strings.Join(strings.Fields(item.Text), " ")
		if whole {
			return doc.Delta{{Mark: mark, Text: name}, {Mark: doc.Detail, Text: doc.Paragraph{{Text: text, Style: style}}}}
		}
		return doc.Delta{{Mark: mark, Text: doc.Paragraph{{Text: strings.TrimPrefix(owner.Text+": ", ": "), Style: doc.Strong}, doc.Say(text)}}}
	}
	line := doc.Paragraph{doc.Quote(displayName(kind, item.Name))}
	if description, _ := item.Facts.Find("description"); !whole && description.Known() && description.Text != "" {
		line = append(line, doc.Say(": "+strings.Join(strings.Fields(description.Text), " ")))
	} else if summary := reports.FactSummary(item.Facts); summary != "" && (whole || kind == list.Gates) {
		line = append(line, doc.Say("  ("+summary+")"))
	}
	return doc.Delta{{Mark: mark, Text: line}}
}

func displayName(kind, name string) string {
	if kind == list.Commands {
		return "/" + name
	}
	return name
}

func isBundled(audience list.Audience) bool {
	return audience == list.Manual || audience == list.Script
}

func promptName(owner, title string, audience list.Audience, at finders.Location) doc.Paragraph {
	place := doc.Span{Text: " (" + string(audience) + ", " + reports.Place(at) + ")", Style: doc.Dim}
	if owner == "" {
		return doc.Paragraph{doc.Quote(title), place}
	}
	return doc.Paragraph{{Text: owner, Style: doc.Strong}, doc.Say(": "), doc.Quote(title), place}
}

const shortTitle = 48

func changedEntry(kind string, item diff.ChangedItem, whole bool) doc.Delta {
	head := doc.Paragraph{doc.Quote(displayName(kind, item.Name))}
	if kind == list.Prompts {
		head = promptName(item.Owner, item.Name, item.For, item.Location)
		if !whole {
			head = doc.Paragraph{{Text: item.Owner, Style: doc.Strong}}
			if item.Owner == "" {
				head = doc.Paragraph{doc.Quote(quote.Shorten(item.Name, shortTitle))}
			}
		}
		if isBundled(item.For) && !whole {
			return doc.Delta{{Mark: doc.Edited, Text: append(head, doc.Say(": "+string(item.For)+", "+doc.Plural(len(item.Edits), "edit")))}}
		}
	}
	var details []doc.Paragraph
	for _, fact := range item.Facts {
		details = append(details, changeLines(fact)...)
	}
	for _, edit := range item.Edits {
		details = append(details, editSpans(edit))
	}
	if !whole && kind == list.Prompts && item.Owner == "" && len(details) == 1 && item.Edits[0].Before == "" {
		return doc.Delta{{Mark: doc.Edited, Text: details[0]}} // it opens the text, and so names it
	}
	if len(details) == 1 && (!whole || kind != list.Prompts) {
		return doc.Delta{{Mark: doc.Edited, Text: slices.Concat(head, doc.Paragraph{doc.Say(": ")}, details[0])}}
	}
	lines := doc.Delta{{Mark: doc.Edited, Text: head}}
	for _, detail := range details {
		if whole {
			lines = append(lines, doc.Line{Mark: doc.Detail, Text: detail})
		} else {
			lines = append(lines, doc.Line{Mark: doc.Edited, Text: slices.Concat(head, doc.Paragraph{doc.Say(": ")}, detail)})
		}
	}
	if whole {
		return lines
	}
	// In a note each line stands alone, since the ones after it may be left out.
	return lines[1:]
}

// changeLines gives a long value a line for each edit.
func changeLines(fact diff.FactChange) (lines []doc.Paragraph) {
	const longestWhole = 100
	name := doc.Say(fact.Name + ": ")
	switch {
	case fact.Before == diff.NoFact && strings.Contains(fact.Name, "."):
		return []doc.Paragraph{{{Text: fact.Name + ": " + fact.After, Style: doc.Inserted}}}
	case fact.After == diff.NoFact && strings.Contains(fact.Name, "."):
		return []doc.Paragraph{{{Text: fact.Name + ": " + quote.Title(fact.Before), Style: doc.Deleted}}}
	case len(fact.Before)+len(fact.After) > longestWhole:
		spaced := strings.NewReplacer(`","`, `" "`, `"]`, `" ]`, `["`, `[ "`)
		if strings.HasPrefix(fact.Before, "{") {
			spaced = strings.NewReplacer(",", ", ")
		}
		for _, edit := range diff.WordEdits(spaced.Replace(fact.Before), spaced.Replace(fact.After)) {
			lines = append(lines, append(doc.Paragraph{name}, editSpans(edit)...))
		}
	}
	if lines == nil {
		return []doc.Paragraph{{name, doc.Quote(fact.Before), doc.Say(" before, now "), doc.Quote(fact.After)}}
	}
	return lines
}

func editSpans(edit diff.Edit) doc.Paragraph {
	var spans doc.Paragraph
	for _, span := range []doc.Span{doc.Say(edit.Before), {Text: edit.Deleted, Style: doc.Deleted}, {Text: edit.Inserted, Style: doc.Inserted}, doc.Say(edit.After)} {
		if span.Text != "" {
			spans = append(spans, doc.Say(" "), span)
		}
	}
	return spans[1:]
}

// functionLine names a function, and says what it gained and lost.
func functionLine(item diff.ChangedItem) doc.Line {
	const mostFeatures = 5
	line := functionName(item.Name, string(item.Topic), item.Location)
	if item.Repeats > 0 {
		line = append(line, doc.Say(" and "+doc.Plural(item.Repeats, "other")))
	}
	for i, features := range [][]string{item.Gained, item.Lost} {
		if len(features) > 0 {
			line = append(line, doc.Say([]string{"; gains ", "; loses "}[i]), doc.Quote(strings.Join(features[:min(len(features), mostFeatures)], " ")))
		}
	}
	return doc.Line{Mark: doc.Edited, Text: line}
}

func functionName(name, topic string, at finders.Location) doc.Paragraph {
	return doc.Paragraph{doc.Quote(name), {Text: " (" + strings.TrimPrefix(topic+", "+reports.Place(at), ", ") + ")", Style: doc.Dim}}
}

func loneFunctionLine(mark doc.Mark, item list.Item) doc.Line {
	topic, _ := item.Facts.Find(diff.FactTopic)
	line := functionName(item.Name, topic.Text, item.Location)
	if uses, _ := item.Facts.Find(diff.FactUses); strings.Contains(uses.Text, ", ") {
		line = append(line, doc.Say("; has "), doc.Quote(uses.Text))
	}
	return doc.Line{Mark: mark, Text: line}
}

func wholeCode(d *diff.KindDiff) (document doc.Document) {
	for _, item := range d.Changed {
		document = append(document, doc.Delta{functionLine(item)}, doc.Code{Language: "diff", Text: strings.TrimSuffix(item.Diff, "\n")})
	}
	for i, items := range [][]list.Item{d.AddedItems, d.RemovedItems} {
		for _, item := range items {
			document = append(document, doc.Delta{loneFunctionLine([]doc.Mark{doc.Added, doc.Removed}[i], item)}, doc.Code{Language: "js", Text: item.Text})
		}
	}
	return document
}
