package layout

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/list"
	"ccassay/internal/history/diff"
	"ccassay/internal/quote"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// Diff lays out a summary and then each kind. It only counts the strings, unless they are the one kind.
func Diff(result diff.Result) doc.Document {
	document := doc.Document{doc.Heading{Level: 1, Text: result.Releases[0].Label + " to " + result.Releases[1].Label}}
	for _, note := range result.Notes {
		document = append(document, doc.Paragraph{{Text: note, Style: doc.Dim}})
	}
	kinds := slices.DeleteFunc(list.KindNames(), func(kind string) bool { return result.Kinds[kind] == nil })
	document = slices.Concat(document, checkChanges(result), diffCounts(result, kinds))
	for _, kind := range kinds {
		if kind != list.Strings || len(kinds) == 1 {
			document = append(document, kindChanges(result, kind)...)
		} else if d := result.Kinds[kind]; len(d.Added)+len(d.Removed)+len(d.MaybeAdded)+len(d.MaybeRemoved) > 0 {
			command := quote.Command("diff", "--kind", kind, result.Releases[0].Argument, result.Releases[1].Argument)
			document = append(document, doc.Paragraph{doc.Say("To see the strings: "), doc.Quote(command)})
		}
	}
	return document
}

func checkChanges(result diff.Result) doc.Document {
	var lines doc.Changes
	var undecided []string
	for _, changed := range result.Checks {
		name := doc.Span{Text: changed.Check, Style: doc.Strong}
		if changed.Before != changed.After {
			lines = append(lines, doc.Paragraph{name, doc.Say(": "), reports.Verdict(changed.Before), doc.Say(" before, now "), reports.Verdict(changed.After)})
		} else if changed.Trend == check.TrendUnknown {
			undecided = append(undecided, changed.Check)
		}
		for _, fact := range changed.Facts {
			lines = append(lines, append(doc.Paragraph{name, doc.Say(", ")}, factChange(fact)...))
		}
	}
	var document doc.Document
	if lines != nil {
		document = append(document, lines)
	}
	if undecided != nil {
		document = append(document, doc.Paragraph{doc.Say("Checks that are "), reports.Verdict(finders.VerdictUnknown), doc.Say(" in both: " + strings.Join(undecided, ", "))})
	}
	if document == nil && result.Checked {
		return doc.Document{doc.Paragraph{doc.Say("No check changed.")}}
	}
	return document
}

func factChange(fact diff.FactChange) doc.Paragraph {
	line := doc.Paragraph{doc.Say(strings.ReplaceAll(fact.Name, "_", " ") + ": ")}
	const longestWhole = 100
	if len(fact.Before)+len(fact.After) > longestWhole && strings.Contains(fact.Before, " ") {
		for _, edit := range diff.WordEdits(fact.Before, fact.After) {
			line = append(append(line, editSpans(edit)...), doc.Say(" … "))
		}
		if len(line) > 1 {
			return line[:len(line)-1]
		}
	}
	return append(line, doc.Quote(fact.Before), doc.Say(" before, now "), doc.Quote(fact.After))
}

func diffCounts(result diff.Result, kinds []string) doc.Document {
	var reasons doc.Bullets
	table := doc.Table{Header: []string{"kind", "added", "removed", "changed", "unconfirmed"}, Numeric: true}
	for _, kind := range kinds {
		d, row := result.Kinds[kind], []doc.Span{doc.Say(kind)}
		for _, count := range []int{len(d.Added), len(d.Removed), len(d.Changed), len(d.MaybeAdded) + len(d.MaybeRemoved)} {
			cell := doc.Say(strconv.Itoa(count))
			if d.Unknown != "" {
				cell = doc.Span{Text: "?", Style: doc.Unsure}
			} else if count == 0 {
				cell.Style = doc.Dim
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
		if d.Unknown != "" {
			reasons = append(reasons, doc.Paragraph{doc.Say(kind + ": "), reports.Verdict(finders.VerdictUnknown), doc.Say(": " + d.Unknown)})
		}
	}
	if reasons == nil {
		return doc.Document{table}
	}
	return doc.Document{table, reasons}
}

func kindChanges(result diff.Result, kind string) doc.Document {
	d := result.Kinds[kind]
	var document doc.Document
	if lines := slices.Concat(signedLines("+ ", d.Added, d.AddedItems), signedLines("- ", d.Removed, d.RemovedItems)); lines != nil {
		document = append(document, doc.Code{Language: "diff", Text: strings.Join(lines, "\n")})
	}
	var facts doc.Changes
	for _, change := range d.Changed {
		for _, fact := range change.Facts {
			facts = append(facts, append(doc.Paragraph{doc.Quote(change.Name), doc.Say(", ")}, factChange(fact)...))
		}
		if len(change.Edits) > 0 {
			var edits doc.Changes
			for _, edit := range change.Edits {
				edits = append(edits, editSpans(edit))
			}
			document = append(document, doc.Paragraph{{Text: "Edited", Style: doc.Strong}, doc.Say(": "), doc.Quote(change.Name), {Text: " (" + reports.Place(change.Location) + ")", Style: doc.Dim}}, edits)
		}
	}
	if facts != nil {
		document = append(document, facts)
	}
	document = slices.Concat(document, unconfirmed(d.MaybeAdded, result.Releases[1], result.Releases[0]), unconfirmed(d.MaybeRemoved, result.Releases[0], result.Releases[1]))
	if len(document) == 0 {
		return nil
	}
	return append(doc.Document{doc.Heading{Level: 2, Text: kind}}, document...)
}

func signedLines(sign string, names []string, items []list.Item) []string {
	var lines []string
	for i, name := range names {
		if i < len(items) && items[i].Text != "" {
			name += "  (" + reports.Place(items[i].Location) + ")"
		} else if i < len(items) && reports.FactSummary(items[i].Facts) != "" {
			name += "  (" + reports.FactSummary(items[i].Facts) + ")"
		}
		lines = append(lines, sign+doc.Visible(name))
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

// unconfirmed names only the first few, since a change of layout can leave hundreds.
func unconfirmed(names []string, owner, other finders.Identity) doc.Document {
	const most = 12
	if len(names) == 0 {
		return nil
	}
	line := doc.Paragraph{{Text: "Unconfirmed", Style: doc.Unsure}, doc.Say(": listed only in " + owner.Label + ", but " + other.Label + " does not show them absent: ")}
	for _, name := range names[:min(len(names), most)] {
		line = append(line, doc.Quote(quote.Title(name)), doc.Say(", "))
	}
	if len(names) > most {
		return doc.Document{append(line, doc.Say("and "+strconv.Itoa(len(names)-most)+" more (all are in --format json)"))}
	}
	return doc.Document{line[:len(line)-1]}
}
