package layout

import (
	"ccassay/internal/assay"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// Probe lays out a probe's findings, facts and limits.
func Probe(result assay.Probed) doc.Document {
	document := doc.Document{doc.Heading{Level: 1, Text: "Probe of " + result.Releases[0].Label}}
	for _, finding := range result.Findings {
		document = append(document, reports.Finding(finding)...)
	}
	if len(result.Facts) > 0 {
		document = append(append(document, doc.Heading{Level: 2, Text: "Facts"}), reports.Facts(result.Facts)...)
	}
	var limits doc.Bullets
	for _, limit := range result.Limits {
		limits = append(limits, doc.Paragraph{doc.Say(limit)})
	}
	return append(document, doc.Heading{Level: 2, Text: "Limits"}, limits)
}
