package layout

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/list"
	"ccassay/internal/assay"
	"ccassay/internal/history/diff"
	"ccassay/internal/quote"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// DiffLayout says how much of a diff to show.
type DiffLayout struct {
	// All shows every item. Otherwise the layout is a release note, which ranks what changed and keeps to a length.
	All bool
	// Filter is the arguments that narrowed the diff, for the commands that it suggests.
	Filter []string
}

// Document lays out a diff.
func (l DiffLayout) Document(whole assay.Diff) doc.Document {
	result := whole.Result
	document := doc.Document{doc.Heading{Level: 1, Text: result.Releases[0].Label + " to " + result.Releases[1].Label}}
	if whole.Requests != nil {
		document = append(document, Requests(*whole.Requests, l.All)...)
		if len(result.Kinds) == 0 {
			return document // a folder of recordings has nothing else to compare
		}
		document = append(document, doc.Heading{Level: 1, Text: "What the releases hold"})
	}
	for _, note := range result.Notes {
		document = append(document, doc.Paragraph{{Text: note, Style: doc.Dim}})
	}
	kinds := slices.DeleteFunc(diff.KindNames(), func(kind string) bool { return result.Kinds[kind] == nil })
	if !l.All {
		return l.note(document, result, kinds)
	}
	document = slices.Concat(document, checkChanges(result), diffCounts(result, kinds), releaseNotes(result, false).whole(), releaseNotes(result, true).whole())
	for _, kind := range kinds {
		document = append(document, wholeKind(result, kind)...)
	}
	return document
}

func (l DiffLayout) command(result diff.Result, flags ...string) doc.Span {
	return doc.Quote(quote.Command(slices.Concat([]string{"diff", result.Releases[0].Argument, result.Releases[1].Argument}, l.Filter, flags)...))
}

func checkLines(result diff.Result) (lines doc.Delta, undecided []string) {
	for _, changed := range result.Checks {
		name := doc.Span{Text: changed.Check, Style: doc.Strong}
		if changed.Before != changed.After {
			lines = append(lines, doc.Line{Mark: doc.Edited, Text: doc.Paragraph{name, doc.Say(": "), reports.Verdict(changed.Before), doc.Say(" before, now "), reports.Verdict(changed.After)}})
		} else if changed.Trend == check.TrendUnknown {
			undecided = append(undecided, changed.Check)
		}
		for _, fact := range changed.Facts {
			fact.Name = strings.ReplaceAll(fact.Name, "_", " ")
			for _, change := range changeLines(fact) {
				lines = append(lines, doc.Line{Mark: doc.Edited, Text: append(doc.Paragraph{name, doc.Say(", ")}, change...)})
			}
		}
	}
	return lines, undecided
}

func checkChanges(result diff.Result) (document doc.Document) {
	lines, undecided := checkLines(result)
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

func diffCounts(result diff.Result, kinds []string) doc.Document {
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
	}
	if reasons := unknownKinds(result, kinds); reasons != nil {
		return doc.Document{table, reasons}
	}
	return doc.Document{table}
}

// unknownKinds gives each reason once.
func unknownKinds(result diff.Result, kinds []string) (lines doc.Bullets) {
	var reasons []string
	byReason := map[string][]string{}
	for _, kind := range kinds {
		if reason := result.Kinds[kind].Unknown; reason != "" {
			if byReason[reason] == nil {
				reasons = append(reasons, reason)
			}
			byReason[reason] = append(byReason[reason], kind)
		}
	}
	for _, reason := range reasons {
		lines = append(lines, doc.Paragraph{doc.Say(strings.Join(byReason[reason], ", ") + ": "), reports.Verdict(finders.VerdictUnknown), doc.Say(": " + reason)})
	}
	return lines
}

// wholeKind lays out every item of a kind.
func wholeKind(result diff.Result, kind string) doc.Document {
	d := result.Kinds[kind]
	var body doc.Document
	switch kind {
	case diff.Code:
		body = wholeCode(d)
	case list.Strings:
		if lines := slices.Concat(signedLines("+ ", d.Added), signedLines("- ", d.Removed)); lines != nil {
			body = doc.Document{doc.Code{Language: "diff", Text: strings.Join(lines, "\n")}}
		}
	default:
		if lines := slices.Concat(itemEntries(kind, d, true)...); lines != nil {
			body = doc.Document{lines}
		}
	}
	body = slices.Concat(body, unconfirmed(d.MaybeAdded, result.Releases[1], result.Releases[0]), unconfirmed(d.MaybeRemoved, result.Releases[0], result.Releases[1]))
	if len(body) == 0 {
		return nil
	}
	const mostUnfolded = 100
	return doc.Document{doc.Section{Heading: doc.Heading{Level: 2, Text: kind}, Body: body, Folded: d.Count() > mostUnfolded}}
}

func signedLines(sign string, names []string) (lines []string) {
	for _, name := range names {
		lines = append(lines, sign+doc.Visible(name))
	}
	return lines
}

func unconfirmed(names []string, owner, other finders.Identity) doc.Document {
	if len(names) == 0 {
		return nil
	}
	var lines doc.Bullets
	for _, name := range names {
		lines = append(lines, doc.Paragraph{doc.Quote(quote.Title(name))})
	}
	return doc.Document{doc.Paragraph{{Text: "Unconfirmed", Style: doc.Unsure}, doc.Say(": listed only in " + owner.Label + ", but " + other.Label + " does not show them absent.")}, lines}
}
