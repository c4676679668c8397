package reports

import "ccassay/internal/probe"

// Probe lays out a probe's findings, facts and limits.
func Probe(result probe.Result) Document {
	document := Document{Heading{Level: 1, Text: "Probe of " + result.Releases[0].Label}}
	for _, finding := range result.Findings {
		document = append(document, findingBlocks(finding)...)
	}
	if len(result.Facts) > 0 {
		document = append(append(document, Heading{Level: 2, Text: "Facts"}), factBlocks(result.Facts)...)
	}
	var limits Bullets
	for _, limit := range result.Limits {
		limits = append(limits, Paragraph{Say(limit)})
	}
	return append(document, Heading{Level: 2, Text: "Limits"}, limits)
}
