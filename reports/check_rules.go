package reports

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	doc "ccassay/reports/document"
)

// isRule tells the findings of the checks that were loaded from files.
func isRule(result check.Result) func(finders.Finding) bool {
	ids := result.Checks.Rules().IDs()
	return func(f finders.Finding) bool { return slices.Contains(ids, f.Check) }
}

// ruleTable has its longer side downwards, since there can be many rules and many releases.
func ruleTable(result check.Result, rows []check.Report) doc.Document {
	table := verdictGrid(rows, isRule(result), VerdictAndMethod)
	rules := len(table.Header) - 1
	if rules == 0 {
		return nil
	}
	if rules <= len(rows) {
		return doc.Document{table}
	}
	turned := doc.Table{Header: []string{"rule"}}
	for _, id := range table.Header[1:] {
		turned.Rows = append(turned.Rows, []doc.Span{doc.Say(id)})
	}
	for _, row := range table.Rows {
		turned.Header = append(turned.Header, row[0].Text)
		for i, cell := range row[1:] {
			turned.Rows[i] = append(turned.Rows[i], cell)
		}
	}
	return doc.Document{turned}
}

// ruleLines counts the rules' verdicts, and names those that were not tested, since that fails no command.
func ruleLines(result check.Result) (document doc.Document) {
	wanted := isRule(result)
	findings := slices.DeleteFunc(slices.Clone(result.Findings), func(f finders.Finding) bool { return !wanted(f) })
	if len(findings) > 0 && len(findings) < len(result.Findings) {
		document = append(document, doc.Paragraph{{Text: "Rules", Style: doc.Strong}, doc.Say(": " + Tally(findings))})
	}
	if lines := byReason("", finders.Untested, findings); lines != nil {
		document = append(document, lines)
	}
	return document
}

// Skipped names what --skip left out, so that no summary seems to cover it.
func Skipped(result check.Result) doc.Document {
	if len(result.Skipped) == 0 {
		return nil
	}
	return doc.Document{doc.Paragraph{doc.Say("Skipped: " + strings.Join(result.Skipped, ", ") + ".")}}
}
