package reports

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/recording"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// Check lays out what is affected or got worse, and counts the rest.
func Check(result check.Result) doc.Document {
	document := checkOpening(result)
	if len(result.Reports) != 1 {
		document = append(document, VerdictTable(result)...)
	}
	if len(result.Reports) == 1 || result.Baseline != nil {
		document = append(document, Leading(leadingFindings(result))...)
	}
	return slices.Concat(document, unknownReasons(result.Reports), probeCaveats(result), ruleLines(result), Skipped(result), requestLines(result), checkSummary(result), nextCommands(result))
}

// CheckInFull lays out every finding with its facts and evidence.
func CheckInFull(result check.Result) doc.Document {
	document := checkOpening(result)
	if len(result.Reports) != 1 || result.Baseline != nil {
		document = append(document, VerdictTable(result)...)
	}
	for _, examined := range result.Reports {
		if len(result.Reports) != 1 {
			document = append(document, doc.Heading{Level: 2, Text: examined.Release.Label})
		}
		document = append(document, ExaminedDetails(examined)...)
	}
	return slices.Concat(document, ProbeNotes(result), Skipped(result), requestLines(result), checkSummary(result))
}

// checkOpening names a single release. Against a baseline it also gives the answer, which is all that some readers want.
func checkOpening(result check.Result) (document doc.Document) {
	if len(result.Reports) == 1 {
		document = append(document, checkHeading(result))
	}
	if result.Baseline != nil {
		document = append(document, baselineSummary(result))
	}
	return document
}

func checkHeading(result check.Result) doc.Heading {
	heading := doc.Heading{Level: 1, Text: result.Reports[0].Release.Label}
	if result.Baseline != nil {
		heading.Text += " against " + result.Baseline.Release.Label
	}
	if len(result.Probes) > 0 {
		heading.Text += ConfigurationSuffix(result.Probes[len(result.Probes)-1].Configuration)
	}
	return heading
}

// ConfigurationSuffix ends a title. It is empty for the default configuration.
func ConfigurationSuffix(configuration recording.Configuration) string {
	if configuration.Flags() == nil {
		return ""
	}
	return ", with" + strings.TrimPrefix(quote.Command(configuration.Flags()...), quote.Command())
}

// leadingFindings returns those that are affected or, against a baseline, worse.
func leadingFindings(result check.Result) (leading []finders.Finding) {
	for i, finding := range result.Findings {
		if finding.Verdict != finders.Affected || result.Baseline != nil && result.Baseline.Changes[i].Trend != check.TrendWorse {
			continue
		}
		if c, _ := result.Checks.Only(finding.Check); c.NeedsBaseline() {
			finding.Evidence = nil // its reason names what changed
		}
		if len(result.Reports) > 1 {
			finding.Check += " in " + finding.Release
		}
		leading = append(leading, finding)
	}
	return leading
}

// Leading gives each finding a line. The first few that a run gave also get a piece of their evidence.
func Leading(findings []finders.Finding) (document doc.Document) {
	const mostExcerpts = 3
	var shown []finders.Evidence
	for _, finding := range findings {
		document = append(document, headline(finding))
		if finding.Method == finders.Observed && len(finding.Evidence) > 0 && len(shown) < mostExcerpts && !slices.Contains(shown, finding.Evidence[0]) {
			shown, document = append(shown, finding.Evidence[0]), append(document, Evidence(finding.Evidence[:1])...)
		}
	}
	return document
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

// Explanation lays out what each check means.
func Explanation(explanation check.Explanation) doc.Document {
	var document doc.Document
	for _, explained := range explanation.Checks {
		document = append(document, doc.Heading{Level: 2, Text: explained.ID}, doc.Paragraph{doc.Say(explained.Fault)})
		document = slices.Concat(document, Consequences(explained), Script(explained))
	}
	return document
}

// Consequences says whom a fault affects, what it costs and how to avoid it.
func Consequences(explained check.Check) (document doc.Document) {
	for _, part := range [][2]string{{"Who is affected", explained.Who}, {"What it costs", explained.Cost}, {"Workaround", explained.Workaround}} {
		if part[1] != "" { // a rule need not say
			document = append(document, doc.Paragraph{{Text: part[0], Style: doc.Strong}, doc.Say(": " + part[1])})
		}
	}
	return document
}

// Script shows the rule that a check was made from, or the scenario that it is about, if there is either.
func Script(explained check.Check) doc.Document {
	if explained.Origin != nil {
		explained.Script = explained.Origin.Text
	}
	if explained.Script == "" {
		return nil
	}
	return doc.Document{doc.Code{Language: "yaml", Text: strings.TrimSpace(explained.Script)}}
}
