package reports

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	doc "ccassay/reports/document"
)

// CheckBare is the table for a spreadsheet: each cell is a verdict.
func CheckBare(result check.Result) doc.Document {
	return doc.Document{verdictGrid(tableRows(result), func(finders.Finding) bool { return true }, func(f finders.Finding) doc.Span { return Verdict(f.Verdict) })}
}

// VerdictTable has a row for each release, the baseline first, and a column for each check.
// Rules and scenarios, which can be many, follow in tables of their own.
func VerdictTable(result check.Result) (document doc.Document) {
	rows, isLoaded := tableRows(result), isRule(result)
	if table := verdictGrid(rows, func(f finders.Finding) bool { return !check.IsRun(f.Check) && !isLoaded(f) }, VerdictAndMethod); len(table.Header) > 1 {
		document = append(document, table)
	}
	return slices.Concat(document, ruleTable(result, rows), scenarioTable(rows))
}

func tableRows(result check.Result) []check.Report {
	rows := slices.Clone(result.AllReports())
	if result.Baseline != nil {
		rows[0].Release.Label += " (baseline)"
	}
	return rows
}

func verdictGrid(rows []check.Report, wanted func(finders.Finding) bool, spell func(finders.Finding) doc.Span) doc.Table {
	table := doc.Table{Header: []string{"release"}}
	for i, row := range rows {
		cells := []doc.Span{doc.Say(row.Release.Label)}
		for _, finding := range row.Findings {
			if !wanted(finding) {
				continue
			}
			if i == 0 {
				table.Header = append(table.Header, finding.Check)
			}
			cells = append(cells, spell(finding))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

// scenarioTable has a row for each scenario that is affected or unknown in some release, and counts the others.
func scenarioTable(releases []check.Report) (document doc.Document) {
	if len(releases) == 0 {
		return nil
	}
	table := doc.Table{Header: []string{"scenario"}, Numeric: true}
	for _, examined := range releases {
		table.Header = append(table.Header, examined.Release.Label)
	}
	var rest []finders.Finding
	for i, first := range releases[0].Findings {
		row, findings := []doc.Span{doc.Say(first.Check)}, []finders.Finding{}
		for _, examined := range releases {
			row, findings = append(row, scenarioCell(examined.Findings[i])), append(findings, examined.Findings[i])
		}
		switch {
		case !check.IsRun(first.Check):
		case check.OutcomeOf(findings, false) == check.Fine:
			rest = append(rest, findings...)
		default:
			table.Rows = append(table.Rows, row)
		}
	}
	if table.Rows != nil {
		document = append(document, table, doc.Paragraph{{Style: doc.Dim, Text: "T, S, M: the tools, the system prompt or the messages changed; then the bytes lost; r: on resume. " +
			"history: the last reply is gone. invalid: the API would refuse a request."}})
	}
	if rest != nil {
		document = append(document, doc.Paragraph{doc.Say("Left out: " + doc.Plural(len(rest)/len(releases), "scenario") + ", whose verdicts are " + Tally(rest))})
	}
	return document
}

func scenarioCell(finding finders.Finding) doc.Span {
	cell := Verdict(finding.Verdict)
	if brief, found := finding.Facts.Find(builtin.BriefFact); found {
		cell.Text = brief.Text
	}
	return cell
}
