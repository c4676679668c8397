package layout

import (
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/internal/assay"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// evidence prefers the releases in which a verdict changed, newest first.
func (l reportLayout) evidence() doc.Document {
	var changed, rest []int
	for i := range slices.Backward(l.Parts) {
		if l.ChangesAt(i) {
			changed = append(changed, i)
		} else {
			rest = append(rest, i)
		}
	}
	var document doc.Document
	if l.detailed < len(l.Parts) {
		document = append(document, doc.Paragraph{
			doc.Say(fmt.Sprintf("To fit an issue, this has the evidence of %d of the %d releases, preferring those in which a verdict changed. For any other: ", l.detailed, len(l.Parts))),
			doc.Quote("ccassay check RELEASE --all"),
		})
	}
	for _, i := range slices.Sorted(slices.Values(append(changed, rest...)[:l.detailed])) {
		part := l.Parts[i]
		body := l.details(part)
		for _, d := range part.Disagreements {
			if d.Read.Verdict == finders.Affected {
				body = append(body, reports.Finding(d.Observed)...)
			} else {
				body = append(body, reports.Finding(d.Read)...)
			}
		}
		if len(l.Parts) == 1 {
			return body
		}
		document = append(document, doc.Details{Summary: part.Release.Label, Body: body})
	}
	return document
}

// details gives by default the findings that are affected, and those of a check that is affected in another release.
func (l reportLayout) details(part assay.ReleaseReport) (document doc.Document) {
	if l.All {
		return append(reports.ExaminedDetails(part.Report), doc.Paragraph{{Text: "Drift", Style: doc.Strong}, doc.Say(": " + part.Drift.Reason)})
	}
	for c, finding := range part.Findings {
		if l.has(c, finders.Affected) {
			document = append(document, reports.Finding(finding)...)
		}
	}
	if document == nil {
		return doc.Document{doc.Paragraph{doc.Say("There is no fault to give evidence of.")}}
	}
	return document
}
