package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/internal/assay"
	"ccassay/internal/drift"
	"ccassay/internal/history"
	"ccassay/internal/program"
)

// Report lays out a whole report.
func Report(report assay.Report) Document {
	return reportLayout{Report: report, detailed: len(report.Parts)}.document()
}

type reportLayout struct {
	assay.Report
	// detailed is how many releases get their facts and evidence.
	detailed int
	// leftOut counts the releases that were examined but are not shown.
	leftOut int
}

func (l reportLayout) document() Document {
	section := func(title string, body ...Document) Document {
		return append(Document{Heading{Level: 2, Text: title}}, slices.Concat(body...)...)
	}
	var labels []string
	var findings [][]program.Finding
	for _, part := range l.Parts {
		labels, findings = append(labels, part.Release.Label), append(findings, part.Findings)
	}
	var conversation Document
	if l.Transcript != nil {
		conversation = InspectionLayout{Level: 2}.Document(l.Transcript)
	}
	return slices.Concat(
		l.opening(labels),
		section("Verdicts", Document{timeline(labels, findings, verdictTable(l.CheckResult.CheckResult))}, probeNotes(l.CheckResult)),
		section("Checks", l.checks()),
		section("Markers", markerBlocks(labels, l.Comparison)),
		section("Billing header drift", l.drift()),
		conversation,
		section("What could not be determined", l.undetermined()),
		section("Artefacts", Document{artefactTable(l.Releases)}),
		section("Facts and evidence", l.evidence()),
		section("How to reproduce this", Document{Code{Language: "sh", Text: strings.Join(l.Commands, "\n")}}),
	)
}

func (l reportLayout) opening(labels []string) Document {
	subject := strings.Join(labels, ", ")
	if len(labels) > 3 {
		subject = fmt.Sprintf("%s to %s (%d releases)", labels[0], labels[len(labels)-1], len(labels)+l.leftOut)
	}
	method := "Every verdict was read from the bytes of the release; none was run."
	if len(l.Probes) > 0 {
		method = "Each release was read from its bytes and, where possible, run in a sandbox against a stand-in API."
	}
	document := Document{Heading{Level: 1, Text: "Claude Code " + subject}, Paragraph{Say("A verification report by ccassay. " + method)}}
	if l.leftOut > 0 {
		document = append(document, Paragraph{Say(fmt.Sprintf("To fit an issue, this leaves out %s with the same verdicts as the one before and after. The HTML report has them all.", Plural(l.leftOut, "release")))})
	}
	return document
}

// checks gives each reason once for each run of releases that share it.
func (l reportLayout) checks() Document {
	var document Document
	for c, check := range l.Checks {
		var runs Bullets
		affected := false
		for start, end := 0, 1; end <= len(l.Parts); end++ {
			f := l.Parts[start].Findings[c]
			if end < len(l.Parts) && l.Parts[end].Findings[c].Reason == f.Reason && l.Parts[end].Findings[c].Verdict == f.Verdict {
				continue
			}
			releases := l.Parts[start].Release.Label
			if last := l.Parts[end-1].Release.Label; end-start == 2 {
				releases += ", " + last
			} else if end-start > 2 {
				releases += fmt.Sprintf(" to %s (%d examined)", last, end-start)
			}
			runs = append(runs, Paragraph{Say(releases + ": "), verdictAndMethod(f), Say(". " + f.Reason)})
			start, affected = end, affected || f.Verdict == program.Affected
		}
		document = append(document, Heading{Level: 3, Text: check.ID}, Paragraph{Say(check.Fault)}, runs)
		if affected {
			document = append(document, Details{Summary: "Who is affected, the cost and the workaround", Body: consequences(check)})
		}
	}
	return document
}

func markerBlocks(labels []string, comparison history.Comparison) Document {
	c := chart{caption: "Count of each marker in each release", releases: labels, table: Document{CompareTable(comparison)}}
	var bases []finders.Basis
	for _, row := range comparison.Rows {
		c.rows = append(c.rows, barRow(row))
		for _, cell := range row.Cells {
			if cell.Found() && !slices.Contains(bases, cell.Basis) {
				bases = append(bases, cell.Basis)
				c.legend = append(c.legend, chartCell{class: "bar " + string(cell.Basis), meaning: "counted in " + string(cell.Basis)})
			}
		}
	}
	document := Document{Paragraph{Say("A count shows that a text is there, not that a fault is.")}, c}
	if notes := CompareNotes(comparison); notes != nil {
		document = append(document, notes)
	}
	return document
}

func (l reportLayout) drift() Document {
	prompt := Paragraph{Say("The predicted "), Quote("cc_version"), Say(" of a conversation that opens with "), Quote(drift.SamplePrompt), Say(".")}
	if l.OwnPrompt {
		prompt = Paragraph{Say("The predicted "), Quote("cc_version"), Say(" of the conversation below, from its first prompt.")}
	}
	return Document{prompt, driftTable(l.Parts), Paragraph{Say(drift.Cost)}}
}

func artefactTable(artefacts []assay.Artefact) Table {
	table := Table{Header: []string{"version", "platform", "layout", "bytes", "Bun", "SHA-256"}}
	for _, a := range artefacts {
		bun := cmp.Or(a.BunVersion, "unknown")
		if a.Layout == program.Script {
			bun = "none"
		}
		table.Rows = append(table.Rows, []Span{
			Say(cmp.Or(a.Version, a.Label)), Say(a.Platform), Say(string(a.Layout)), Say(humanize.Comma(int64(a.Bytes))), Say(bun), Quote(a.SHA256),
		})
	}
	return table
}

// evidence prefers the releases in which a verdict changed, newest first.
func (l reportLayout) evidence() Document {
	var changed, rest []int
	for i := range slices.Backward(l.Parts) {
		if l.ChangesAt(i) {
			changed = append(changed, i)
		} else {
			rest = append(rest, i)
		}
	}
	var document Document
	if l.detailed < len(l.Parts) {
		document = append(document, Paragraph{
			Say(fmt.Sprintf("To fit an issue, this has the evidence of %d of the %d releases, preferring those in which a verdict changed. For any other: ", l.detailed, len(l.Parts))),
			Quote("ccassay check RELEASE"),
		})
	}
	for _, i := range slices.Sorted(slices.Values(append(changed, rest...)[:l.detailed])) {
		part := l.Parts[i]
		body := append(examinedDetails(part.Examined), Paragraph{{Text: "Drift", Style: Strong}, Say(": " + part.Drift.Reason)})
		for _, d := range part.Disagreements {
			if d.Read.Verdict == program.Affected {
				body = append(body, findingBlocks(d.Observed)...)
			} else {
				body = append(body, findingBlocks(d.Read)...)
			}
		}
		if len(l.Parts) == 1 {
			return body
		}
		document = append(document, Details{Summary: part.Release.Label, Body: body})
	}
	return document
}
