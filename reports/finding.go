package reports

import (
	"fmt"
	"strings"

	"ccassay/internal/program"
)

// verdictSpan is a verdict in its colour.
func verdictSpan(verdict program.Verdict) Span {
	styles := map[program.Verdict]Style{program.Affected: Bad, program.Clear: Good, program.Unknown: Unsure}
	return Span{Text: string(verdict), Style: styles[verdict]}
}

// findingBlocks lays out one finding in full: verdict, facts and evidence.
func findingBlocks(finding program.Finding) Document {
	headline := Paragraph{{Text: finding.Check, Style: Strong}, Say(": "), verdictSpan(finding.Verdict), Say(withMethod("", finding.Method) + ". " + finding.Reason)}
	document := Document{headline}
	return append(append(document, factBlocks(finding.Facts)...), evidenceBlocks(finding.Evidence)...)
}

func factBlocks(facts program.Facts) Document {
	if len(facts) == 0 {
		return nil
	}
	var list Bullets
	for _, fact := range facts {
		value := Quote(fact.Text)
		if !fact.Known() {
			value.Style = Unsure
		}
		list = append(list, Paragraph{Say(strings.ReplaceAll(fact.Name, "_", " ") + ": "), value})
	}
	return Document{list}
}

func evidenceBlocks(evidence []program.Evidence) Document {
	if len(evidence) == 0 {
		return nil
	}
	var lines []string
	for _, item := range evidence {
		title := item.Note
		if item.Module != "" {
			title += " (" + place(item.Location) + ")"
		}
		lines = append(lines, "  # "+Visible(title))
		if item.Excerpt != "" {
			for _, line := range visibleLines(item.Excerpt) {
				lines = append(lines, "  "+line)
			}
		}
		if item.Command != "" {
			lines = append(lines, "  $ "+Visible(item.Command))
		}
	}
	return Document{Code{Text: strings.Join(lines, "\n")}}
}

// place spells a location without the folder that all of a release's modules share.
func place(location program.Location) string {
	return fmt.Sprintf("%s:%d", location.Module[strings.LastIndexByte(location.Module, '/')+1:], location.Offset)
}
