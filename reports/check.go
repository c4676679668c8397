package reports

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/assay"
	"ccassay/internal/history"
	"ccassay/internal/program"
)

// Check lays out one release in full, and several as a table.
func Check(result assay.CheckResult) Document {
	if len(result.Checked) != 1 {
		return slices.Concat(verdictTable(result.CheckResult), unknownReasons(result.CheckResult), probeNotes(result), checkSummary(result.CheckResult))
	}
	examined := result.Examined[len(result.Examined)-1]
	document := Document{Heading{Level: 1, Text: examined.Release.Label}}
	if result.Baseline != nil {
		document = append(document, verdictTable(result.CheckResult)...)
	}
	return slices.Concat(document, examinedDetails(examined), probeNotes(result), checkSummary(result.CheckResult))
}

// CheckBare is the table for a spreadsheet: each cell is one of the three verdicts.
func CheckBare(result assay.CheckResult) Document {
	return verdictGrid(result.CheckResult, func(f program.Finding) Span { return verdictSpan(f.Verdict) })
}

// verdictTable has a row for each release, the baseline first, and a column for each check.
func verdictTable(result history.CheckResult) Document { return verdictGrid(result, verdictAndMethod) }

func verdictGrid(result history.CheckResult, spell func(program.Finding) Span) Document {
	rows := result.Checked
	if baseline := result.Baseline; baseline != nil {
		first := history.Checked{Release: baseline.Release, Findings: baseline.Findings}
		first.Release.Label += " (baseline)"
		rows = append([]history.Checked{first}, rows...)
	}
	table := Table{Header: []string{"release"}}
	for i, row := range rows {
		cells := []Span{Say(row.Release.Label)}
		for _, finding := range row.Findings {
			if i == 0 {
				table.Header = append(table.Header, finding.Check)
			}
			cells = append(cells, spell(finding))
		}
		table.Rows = append(table.Rows, cells)
	}
	return Document{table}
}

func verdictAndMethod(finding program.Finding) Span {
	span := verdictSpan(finding.Verdict)
	span.Text = withMethod(span.Text, finding.Method)
	return span
}

func withMethod(text string, method program.Method) string {
	if method == program.Observed {
		return text + " (observed)"
	}
	return text
}

// checkDetails lays out a release's findings and header, with facts and evidence.
func checkDetails(checked history.Checked) Document {
	var document Document
	for _, finding := range checked.Findings {
		document = append(document, findingBlocks(finding)...)
	}
	if checked.Header != nil {
		document = append(document, headerBlocks(*checked.Header)...)
	}
	return document
}

func headerBlocks(header finders.HeaderFacts) Document {
	document := Document{Paragraph{{Text: "Billing header", Style: Strong}, Say(": facts without a verdict. " + header.Note)}}
	document = append(document, factBlocks(header.Facts)...)
	if len(header.Fields) > 0 {
		table := Table{Header: []string{"field", "sent when"}}
		for _, field := range header.Fields {
			table.Rows = append(table.Rows, []Span{Quote(field.Name), Quote(field.When)})
		}
		document = append(document, table)
	}
	return append(document, evidenceBlocks(header.Evidence)...)
}

// unknownReasons explains the table's unknown cells, once for each release and reason.
func unknownReasons(result history.CheckResult) Document {
	var list Bullets
	for _, checked := range result.Checked {
		var reasons []string
		checks := map[string][]string{}
		for _, finding := range checked.Findings {
			if finding.Verdict != program.Unknown {
				continue
			}
			if checks[finding.Reason] == nil {
				reasons = append(reasons, finding.Reason)
			}
			checks[finding.Reason] = append(checks[finding.Reason], finding.Check)
		}
		for _, reason := range reasons {
			list = append(list, Paragraph{Say(fmt.Sprintf("%s, %s. %s", checked.Release.Label, strings.Join(checks[reason], ", "), reason))})
		}
	}
	if list == nil {
		return nil
	}
	return Document{list}
}

func checkSummary(result history.CheckResult) Document {
	if result.Baseline != nil {
		return baselineSummary(result)
	}
	counts := map[program.Verdict]int{}
	for _, finding := range result.Findings {
		counts[finding.Verdict]++
	}
	summary := Paragraph{Say(fmt.Sprintf("%d affected, %d clear, %d unknown.", counts[program.Affected], counts[program.Clear], counts[program.Unknown]))}
	if i := slices.IndexFunc(result.Findings, func(f program.Finding) bool { return f.Verdict == program.Affected }); i >= 0 {
		summary = append(summary, Say(" For cost and workaround: "), Quote(program.Command("check", "--explain", result.Findings[i].Check)))
	}
	return Document{summary}
}

func baselineSummary(result history.CheckResult) Document {
	verdict := map[history.Outcome]Span{
		history.OutcomeFine:         {Text: "Nothing got worse", Style: Good},
		history.OutcomeRegressed:    {Text: "Something got worse", Style: Bad},
		history.OutcomeInconclusive: {Text: "Could not tell whether anything got worse", Style: Unsure},
	}[result.Outcome]
	document := Document{Paragraph{verdict, Say(" than in " + result.Baseline.Release.Label + ".")}}
	var list Bullets
	for _, change := range result.Baseline.Changes {
		if change.Trend != history.TrendSame {
			list = append(list, Paragraph{Say(withMethod(change.Check, change.Method) + " in " + change.Release + ": "), verdictSpan(change.Before), Say(" before, now "), verdictSpan(change.After)})
		}
	}
	if list != nil {
		document = append(document, list)
	}
	return document
}

// Explanation lays out what each check means.
func Explanation(explanation history.Explanation) Document {
	var document Document
	for _, check := range explanation.Checks {
		document = append(document, Heading{Level: 2, Text: check.ID}, Paragraph{Say(check.Fault)})
		document = append(document, consequences(check)...)
	}
	return document
}

func consequences(check finders.Check) Document {
	return Document{
		Paragraph{{Text: "Who is affected", Style: Strong}, Say(": " + check.Who)},
		Paragraph{{Text: "What it costs", Style: Strong}, Say(": " + check.Cost)},
		Paragraph{{Text: "Workaround", Style: Strong}, Say(": " + check.Workaround)},
	}
}
