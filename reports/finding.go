package reports

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	doc "ccassay/reports/document"
)

// Verdict is a verdict in its colour.
func Verdict(verdict finders.Verdict) doc.Span {
	styles := map[finders.Verdict]doc.Style{finders.Affected: doc.Bad, finders.Clear: doc.Good, finders.VerdictUnknown: doc.Unsure, finders.Untested: doc.Dim}
	return doc.Span{Text: string(verdict), Style: styles[verdict]}
}

// Finding lays out one finding in full: verdict, facts and evidence.
func Finding(finding finders.Finding) doc.Document {
	return slices.Concat(doc.Document{headline(finding)}, Facts(finding.Facts), Evidence(finding.Evidence))
}

func headline(finding finders.Finding) doc.Paragraph {
	return doc.Paragraph{{Text: finding.Check, Style: doc.Strong}, doc.Say(": "), Verdict(finding.Verdict), doc.Say(withMethod("", finding.Method) + ". " + finding.Reason)}
}

// Facts lists facts, one to a line.
func Facts(facts finders.Facts) doc.Document {
	if len(facts) == 0 {
		return nil
	}
	var lines doc.Bullets
	for _, fact := range facts {
		value := doc.Quote(fact.Text)
		if !fact.Known() {
			value.Style = doc.Unsure
		}
		lines = append(lines, doc.Paragraph{doc.Say(strings.ReplaceAll(fact.Name, "_", " ") + ": "), value})
	}
	return doc.Document{lines}
}

// Evidence lays out each excerpt with the command that shows it again.
func Evidence(evidence []finders.Evidence) doc.Document {
	if len(evidence) == 0 {
		return nil
	}
	var lines []string
	for _, item := range evidence {
		title := item.Note
		if item.Module != "" {
			title += " (" + Place(item.Location) + ")"
		}
		lines = append(lines, "  # "+doc.Visible(title))
		if item.Excerpt != "" {
			for _, line := range doc.VisibleLines(item.Excerpt) {
				lines = append(lines, "  "+line)
			}
		}
		if item.Command != "" {
			lines = append(lines, "  $ "+doc.Visible(item.Command))
		}
	}
	return doc.Document{doc.Code{Text: strings.Join(lines, "\n")}}
}

// Place spells a location without the folder that all of a release's modules share.
func Place(location finders.Location) string {
	return fmt.Sprintf("%s:%d", location.Module[strings.LastIndexByte(location.Module, '/')+1:], location.Offset)
}
