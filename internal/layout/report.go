package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/internal/assay"
	"ccassay/internal/billing"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// Report lays out a whole report.
func Report(report assay.Report) doc.Document {
	return reportLayout{Report: report, detailed: len(report.Parts)}.document()
}

type reportLayout struct {
	assay.Report
	// detailed is how many releases get their facts and evidence.
	detailed int
	// leftOut counts the releases that were examined but are not shown.
	leftOut int
}

func (l reportLayout) document() doc.Document {
	section := func(title string, body ...doc.Document) doc.Document {
		return append(doc.Document{doc.Heading{Level: 2, Text: title}}, slices.Concat(body...)...)
	}
	var labels []string
	var findings [][]finders.Finding
	for _, part := range l.Parts {
		labels, findings = append(labels, part.Release.Label), append(findings, part.Findings)
	}
	var conversation doc.Document
	if l.Transcript != nil {
		conversation = InspectionLayout{Level: 2}.Document(l.Transcript)
	}
	return slices.Concat(
		l.opening(labels),
		section("Verdicts", doc.Document{verdictChart(labels, findings, reports.VerdictTable(l.Result))}, reports.ProbeNotes(l.Result), reports.Skipped(l.Result)),
		section("Checks", l.checks()),
		section("Facts and evidence", l.evidence()),
		section("Markers", markerBlocks(labels, l.Comparison)),
		section("Billing header drift", l.drift()),
		conversation,
		section("What could not be determined", l.undetermined()),
		section("Artefacts", doc.Document{artefactTable(l.Releases)}),
		section("How to reproduce this", doc.Document{doc.Code{Language: "sh", Text: strings.Join(l.Commands, "\n")}}),
	)
}

func (l reportLayout) opening(labels []string) doc.Document {
	subject := strings.Join(labels, ", ")
	if len(labels) > 3 {
		subject = fmt.Sprintf("%s to %s (%d releases)", labels[0], labels[len(labels)-1], len(labels)+l.leftOut)
	}
	method := "Every verdict was read from the bytes of the release; none was run."
	if l.wasRun() {
		method = "Each release was read from its bytes and, where possible, run in a sandbox against a stand-in API."
		subject += reports.ConfigurationSuffix(l.Probes[0].Configuration)
	}
	document := doc.Document{doc.Heading{Level: 1, Text: "Claude Code " + subject}, doc.Paragraph{doc.Say("A verification report by ccassay. " + method)}, l.affected()}
	if l.leftOut > 0 {
		document = append(document, doc.Paragraph{doc.Say(fmt.Sprintf("To fit an issue, this leaves out %s with the same verdicts as the one before and after. The HTML report has them all.", doc.Plural(l.leftOut, "release")))})
	}
	return document
}

func (l reportLayout) wasRun() bool {
	return slices.ContainsFunc(l.Probes, func(p check.Probe) bool { return p.NotRun == "" })
}

// affected names the checks that any release fails.
func (l reportLayout) affected() doc.Paragraph {
	line := doc.Paragraph{{Text: "Affected", Style: doc.Bad}}
	for c, explained := range l.Checks {
		if l.has(c, finders.Affected) {
			line = append(line, doc.Say(", "), doc.Quote(explained.ID))
		}
	}
	if len(line) == 1 {
		return doc.Paragraph{doc.Say("No check found a fault. " + reports.Tally(l.Findings))}
	}
	line[1] = doc.Say(": ")
	return line
}

// has reports whether the check with that index has a verdict in any release.
func (l reportLayout) has(c int, verdict finders.Verdict) bool {
	return slices.ContainsFunc(l.Parts, func(part assay.ReleaseReport) bool { return part.Findings[c].Verdict == verdict })
}

// checks gives each reason once for each run of releases that share it.
func (l reportLayout) checks() doc.Document {
	var document doc.Document
	passedOver := 0
	for c, explained := range l.Checks {
		var runs doc.Bullets
		affected := l.has(c, finders.Affected)
		if !affected && !l.All {
			passedOver++
			continue
		}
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
			runs = append(runs, doc.Paragraph{doc.Say(releases + ": "), reports.VerdictAndMethod(f), doc.Say(". " + f.Reason)})
			start = end
		}
		document = append(document, doc.Heading{Level: 3, Text: explained.ID}, doc.Paragraph{doc.Say(explained.Fault)}, runs)
		if consequences := reports.Consequences(explained); affected && consequences != nil {
			document = append(document, doc.Details{Summary: "Who is affected, the cost and the workaround", Body: consequences})
		}
		if explained.Origin != nil {
			document = append(document, doc.Details{Summary: "The rule, from " + explained.Origin.Source, Body: reports.Script(explained)})
		}
		if affected && explained.Script != "" {
			document = append(document, doc.Details{Summary: "The scenario, step by step", Body: reports.Script(explained)})
		}
	}
	if passedOver > 0 {
		document = append(document, doc.Paragraph{doc.Say("Left out: " + doc.Plural(passedOver, "check") + " that no release is known to fail. "), doc.Quote("--all"), doc.Say(" describes those too.")})
	}
	return document
}

func markerBlocks(labels []string, comparison marker.Table) doc.Document {
	c := doc.Chart{Caption: "Count of each marker in each release", Releases: labels, Table: doc.Document{reports.CompareTable(comparison)}}
	var bases []query.Basis
	for _, row := range comparison.Rows {
		c.Rows = append(c.Rows, barRow(row))
		for _, cell := range row.Cells {
			if cell.Found() && !slices.Contains(bases, cell.Basis) {
				bases = append(bases, cell.Basis)
				c.Legend = append(c.Legend, doc.ChartCell{Class: "bar " + string(cell.Basis), Meaning: "counted in " + string(cell.Basis)})
			}
		}
	}
	document := doc.Document{doc.Paragraph{doc.Say("A count shows that a text is there, not that a fault is.")}, c}
	if notes := reports.CompareNotes(comparison); notes != nil {
		document = append(document, notes)
	}
	return document
}

func (l reportLayout) drift() doc.Document {
	prompt := doc.Paragraph{doc.Say("The predicted "), doc.Quote("cc_version"), doc.Say(" of a conversation that opens with "), doc.Quote(billing.SamplePrompt), doc.Say(".")}
	if l.OwnPrompt {
		prompt = doc.Paragraph{doc.Say("The predicted "), doc.Quote("cc_version"), doc.Say(" of the conversation below, from its first prompt.")}
	}
	return doc.Document{prompt, driftTable(l.Parts), doc.Paragraph{doc.Say(billing.DriftCost)}}
}

func artefactTable(artefacts []assay.Artefact) doc.Table {
	table := doc.Table{Header: []string{"version", "platform", "layout", "bytes", "Bun", "SHA-256"}}
	for _, a := range artefacts {
		bun := cmp.Or(a.BunVersion, "unknown")
		if a.Layout == finders.Script {
			bun = "none"
		}
		table.Rows = append(table.Rows, []doc.Span{
			doc.Say(cmp.Or(a.Version, a.Label)), doc.Say(a.Platform), doc.Say(string(a.Layout)), doc.Say(humanize.Comma(int64(a.Bytes))), doc.Say(bun), doc.Quote(a.SHA256),
		})
	}
	return table
}
