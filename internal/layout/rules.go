package layout

import (
	"fmt"
	"strings"

	"ccassay/finders"
	"ccassay/internal/assay"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// RuleTest has a row for each example, and says why any did not pass.
func RuleTest(test assay.RuleTest) (document doc.Document) {
	table := doc.Table{Header: []string{"rule", "example", "expected", "result"}}
	var failures doc.Bullets
	needsRun := false
	for _, tried := range test.Examples {
		example, result := tried.Release, doc.Span{Text: "ok", Style: doc.Good}
		if tried.Baseline != "" {
			example += " against " + tried.Baseline
		}
		if !tried.Passed() {
			result = reports.Verdict(tried.Finding.Verdict)
			result.Style = doc.Bad
		}
		table.Rows = append(table.Rows, []doc.Span{doc.Say(tried.Check), doc.Say(example), doc.Say(string(tried.Expected)), result})
		if tried.Finding.Verdict == finders.Untested && !test.Probed {
			needsRun = true
		} else if !tried.Passed() {
			failures = append(failures, doc.Paragraph{doc.Say(tried.Check + " on " + example + ": " + tried.Finding.Reason + " "), doc.Quote(tried.Command)})
		}
	}
	if table.Rows != nil {
		document = append(document, table)
	}
	if failures != nil {
		document = append(document, failures)
	}
	summary := doc.Paragraph{doc.Say(fmt.Sprintf("Passed: %d of %s.", test.Passed(), doc.Plural(len(test.Examples), "example")))}
	if test.WithoutExamples != nil {
		summary = append(summary, doc.Say(" Valid, but without examples: "+strings.Join(test.WithoutExamples, ", ")+"."))
	}
	if needsRun {
		summary = append(summary, doc.Say(" To run the releases for those that are untested, add "), doc.Quote("--probe"))
	}
	return append(document, summary)
}
