package reports

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/internal/history"
	"ccassay/internal/program"
)

// Diff lays out a summary and then each kind. It only counts the strings, unless they are the one kind.
func Diff(result history.DiffResult) Document {
	document := Document{Heading{Level: 1, Text: result.Releases[0].Label + " to " + result.Releases[1].Label}}
	for _, note := range result.Notes {
		document = append(document, Paragraph{{Text: note, Style: Dim}})
	}
	kinds := slices.DeleteFunc(finders.KindNames(), func(kind string) bool { return result.Kinds[kind] == nil })
	document = slices.Concat(document, checkChanges(result), diffCounts(result, kinds))
	for _, kind := range kinds {
		if kind != finders.KindStrings || len(kinds) == 1 {
			document = append(document, kindChanges(result, kind)...)
		} else if d := result.Kinds[kind]; len(d.Added)+len(d.Removed)+len(d.MaybeAdded)+len(d.MaybeRemoved) > 0 {
			command := program.Command("diff", "--kind", kind, result.Releases[0].Argument, result.Releases[1].Argument)
			document = append(document, Paragraph{Say("To see the strings: "), Quote(command)})
		}
	}
	return document
}

func checkChanges(result history.DiffResult) Document {
	var list Changes
	var undecided []string
	for _, check := range result.Checks {
		name := Span{Text: check.Check, Style: Strong}
		if check.Before != check.After {
			list = append(list, Paragraph{name, Say(": "), verdictSpan(check.Before), Say(" before, now "), verdictSpan(check.After)})
		} else if check.Trend == history.TrendUnknown {
			undecided = append(undecided, check.Check)
		}
		for _, fact := range check.Facts {
			list = append(list, append(Paragraph{name, Say(", ")}, factChange(fact)...))
		}
	}
	var document Document
	if list != nil {
		document = append(document, list)
	}
	if undecided != nil {
		document = append(document, Paragraph{Say("Checks that are "), verdictSpan(program.Unknown), Say(" in both: " + strings.Join(undecided, ", "))})
	}
	if document == nil && result.Checked {
		return Document{Paragraph{Say("No check changed.")}}
	}
	return document
}

func factChange(fact history.FactChange) Paragraph {
	line := Paragraph{Say(strings.ReplaceAll(fact.Name, "_", " ") + ": ")}
	const longestWhole = 100
	if len(fact.Before)+len(fact.After) > longestWhole && strings.Contains(fact.Before, " ") {
		for _, edit := range history.WordEdits(fact.Before, fact.After) {
			line = append(append(line, editSpans(edit)...), Say(" … "))
		}
		if len(line) > 1 {
			return line[:len(line)-1]
		}
	}
	return append(line, Quote(fact.Before), Say(" before, now "), Quote(fact.After))
}

func diffCounts(result history.DiffResult, kinds []string) Document {
	var reasons Bullets
	table := Table{Header: []string{"kind", "added", "removed", "changed", "unconfirmed"}, Numeric: true}
	for _, kind := range kinds {
		d, row := result.Kinds[kind], []Span{Say(kind)}
		for _, count := range []int{len(d.Added), len(d.Removed), len(d.Changed), len(d.MaybeAdded) + len(d.MaybeRemoved)} {
			cell := Say(strconv.Itoa(count))
			if d.Unknown != "" {
				cell = Span{Text: "?", Style: Unsure}
			} else if count == 0 {
				cell.Style = Dim
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
		if d.Unknown != "" {
			reasons = append(reasons, Paragraph{Say(kind + ": "), verdictSpan(program.Unknown), Say(": " + d.Unknown)})
		}
	}
	if reasons == nil {
		return Document{table}
	}
	return Document{table, reasons}
}

func kindChanges(result history.DiffResult, kind string) Document {
	d := result.Kinds[kind]
	var document Document
	if lines := slices.Concat(signedLines("+ ", d.Added, d.AddedItems), signedLines("- ", d.Removed, d.RemovedItems)); lines != nil {
		document = append(document, Code{Language: "diff", Text: strings.Join(lines, "\n")})
	}
	var facts Changes
	for _, change := range d.Changed {
		for _, fact := range change.Facts {
			facts = append(facts, append(Paragraph{Quote(change.Name), Say(", ")}, factChange(fact)...))
		}
		if len(change.Edits) > 0 {
			var edits Changes
			for _, edit := range change.Edits {
				edits = append(edits, editSpans(edit))
			}
			document = append(document, Paragraph{{Text: "Edited", Style: Strong}, Say(": "), Quote(change.Name), {Text: " (" + place(change.Location) + ")", Style: Dim}}, edits)
		}
	}
	if facts != nil {
		document = append(document, facts)
	}
	document = slices.Concat(document, unconfirmed(d.MaybeAdded, result.Releases[1], result.Releases[0]), unconfirmed(d.MaybeRemoved, result.Releases[0], result.Releases[1]))
	if len(document) == 0 {
		return nil
	}
	return append(Document{Heading{Level: 2, Text: kind}}, document...)
}

func signedLines(sign string, names []string, items []finders.Item) []string {
	var lines []string
	for i, name := range names {
		if i < len(items) && items[i].Text != "" {
			name += "  (" + place(items[i].Location) + ")"
		} else if i < len(items) && factSummary(items[i].Facts) != "" {
			name += "  (" + factSummary(items[i].Facts) + ")"
		}
		lines = append(lines, sign+Visible(name))
	}
	return lines
}

func editSpans(edit history.Edit) Paragraph {
	var spans Paragraph
	for _, span := range []Span{Say(edit.Before), {Text: edit.Deleted, Style: Deleted}, {Text: edit.Inserted, Style: Inserted}, Say(edit.After)} {
		if span.Text != "" {
			spans = append(spans, Say(" "), span)
		}
	}
	return spans[1:]
}

// unconfirmed names only the first few, since a change of layout can leave hundreds.
func unconfirmed(names []string, owner, other program.Identity) Document {
	const most = 12
	if len(names) == 0 {
		return nil
	}
	line := Paragraph{{Text: "Unconfirmed", Style: Unsure}, Say(": listed only in " + owner.Label + ", but " + other.Label + " does not show them absent: ")}
	for _, name := range names[:min(len(names), most)] {
		line = append(line, Quote(finders.Title(name)), Say(", "))
	}
	if len(names) > most {
		return Document{append(line, Say("and "+strconv.Itoa(len(names)-most)+" more (all are in --format json)"))}
	}
	return Document{line[:len(line)-1]}
}
