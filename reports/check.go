package reports

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// Check lays out one release in full, and several as a table.
func Check(result check.Result) doc.Document {
	if len(result.Reports) != 1 {
		return slices.Concat(VerdictTable(result), unknownReasons(result), ProbeNotes(result), checkSummary(result))
	}
	examined := result.Reports[0]
	document := doc.Document{doc.Heading{Level: 1, Text: examined.Release.Label}}
	if result.Baseline != nil {
		document = append(document, VerdictTable(result)...)
	}
	return slices.Concat(document, ExaminedDetails(examined), ProbeNotes(result), checkSummary(result))
}

// CheckBare is the table for a spreadsheet: each cell is a verdict.
func CheckBare(result check.Result) doc.Document {
	return verdictGrid(result, func(f finders.Finding) doc.Span { return Verdict(f.Verdict) })
}

// VerdictTable has a row for each release, the baseline first, and a column for each check.
func VerdictTable(result check.Result) doc.Document {
	return verdictGrid(result, VerdictAndMethod)
}

func verdictGrid(result check.Result, spell func(finders.Finding) doc.Span) doc.Document {
	rows := result.Reports
	if baseline := result.Baseline; baseline != nil {
		first := check.Report{Release: baseline.Release, Findings: baseline.Findings}
		first.Release.Label += " (baseline)"
		rows = append([]check.Report{first}, rows...)
	}
	table := doc.Table{Header: []string{"release"}}
	for i, row := range rows {
		cells := []doc.Span{doc.Say(row.Release.Label)}
		for _, finding := range row.Findings {
			if i == 0 {
				table.Header = append(table.Header, finding.Check)
			}
			cells = append(cells, spell(finding))
		}
		table.Rows = append(table.Rows, cells)
	}
	return doc.Document{table}
}

// VerdictAndMethod is a verdict, marked if it was observed.
func VerdictAndMethod(finding finders.Finding) doc.Span {
	span := Verdict(finding.Verdict)
	span.Text = withMethod(span.Text, finding.Method)
	return span
}

func withMethod(text string, method finders.Method) string {
	if method == finders.Observed {
		return text + " (observed)"
	}
	return text
}

// checkDetails lays out a release's findings and header, with facts and evidence.
func checkDetails(checked check.Report) doc.Document {
	var document doc.Document
	for _, finding := range checked.Findings {
		document = append(document, Finding(finding)...)
	}
	if checked.Header != nil {
		document = append(document, headerBlocks(*checked.Header)...)
	}
	return document
}

func headerBlocks(header check.Header) doc.Document {
	document := doc.Document{doc.Paragraph{{Text: "Billing header", Style: doc.Strong}, doc.Say(": facts without a verdict. " + header.Note)}}
	document = append(document, Facts(header.Facts)...)
	if len(header.Fields) > 0 {
		table := doc.Table{Header: []string{"field", "sent when"}}
		for _, field := range header.Fields {
			table.Rows = append(table.Rows, []doc.Span{doc.Quote(field.Name), doc.Quote(field.When)})
		}
		document = append(document, table)
	}
	return append(document, Evidence(header.Evidence)...)
}

// unknownReasons explains the table's unknown cells, once for each release and reason.
func unknownReasons(result check.Result) doc.Document {
	var lines doc.Bullets
	for _, checked := range result.Reports {
		var reasons []string
		checks := map[string][]string{}
		for _, finding := range checked.Findings {
			if finding.Verdict != finders.VerdictUnknown {
				continue
			}
			if checks[finding.Reason] == nil {
				reasons = append(reasons, finding.Reason)
			}
			checks[finding.Reason] = append(checks[finding.Reason], finding.Check)
		}
		for _, reason := range reasons {
			lines = append(lines, doc.Paragraph{doc.Say(fmt.Sprintf("%s, %s. %s", checked.Release.Label, strings.Join(checks[reason], ", "), reason))})
		}
	}
	if lines == nil {
		return nil
	}
	return doc.Document{lines}
}

func checkSummary(result check.Result) doc.Document {
	if result.Baseline != nil {
		return baselineSummary(result)
	}
	counts := map[finders.Verdict]int{}
	for _, finding := range result.Findings {
		counts[finding.Verdict]++
	}
	summary := doc.Paragraph{doc.Say(fmt.Sprintf("%d affected, %d clear, %d unknown, %d untested.", counts[finders.Affected], counts[finders.Clear], counts[finders.VerdictUnknown], counts[finders.Untested]))}
	if i := slices.IndexFunc(result.Findings, func(f finders.Finding) bool { return f.Verdict == finders.Affected }); i >= 0 {
		summary = append(summary, doc.Say(" For cost and workaround: "), doc.Quote(quote.Command("check", "--explain", result.Findings[i].Check)))
	}
	return doc.Document{summary}
}

func baselineSummary(result check.Result) doc.Document {
	verdict := map[check.Outcome]doc.Span{
		check.Fine:         {Text: "Nothing got worse", Style: doc.Good},
		check.Regressed:    {Text: "Something got worse", Style: doc.Bad},
		check.Inconclusive: {Text: "Could not tell whether anything got worse", Style: doc.Unsure},
	}[result.Outcome]
	document := doc.Document{doc.Paragraph{verdict, doc.Say(" than in " + result.Baseline.Release.Label + ".")}}
	var lines doc.Bullets
	for _, change := range result.Baseline.Changes {
		if change.Trend != check.TrendSame {
			lines = append(lines, doc.Paragraph{doc.Say(withMethod(change.Check, change.Method) + " in " + change.Release + ": "), Verdict(change.Before), doc.Say(" before, now "), Verdict(change.After)})
		}
	}
	if lines != nil {
		document = append(document, lines)
	}
	return document
}

// Explanation lays out what each check means.
func Explanation(explanation check.Explanation) doc.Document {
	var document doc.Document
	for _, explained := range explanation.Checks {
		document = append(document, doc.Heading{Level: 2, Text: explained.ID}, doc.Paragraph{doc.Say(explained.Fault)})
		document = append(document, Consequences(explained)...)
	}
	return document
}

// Consequences says whom a fault affects, what it costs and how to avoid it.
func Consequences(explained check.Check) doc.Document {
	return doc.Document{
		doc.Paragraph{{Text: "Who is affected", Style: doc.Strong}, doc.Say(": " + explained.Who)},
		doc.Paragraph{{Text: "What it costs", Style: doc.Strong}, doc.Say(": " + explained.Cost)},
		doc.Paragraph{{Text: "Workaround", Style: doc.Strong}, doc.Say(": " + explained.Workaround)},
	}
}
