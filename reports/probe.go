package reports

import "ccassay/internal/probe"

// Probe lays out what a probe saw, under a heading of its own.
func Probe(result probe.Result) Document {
	return append(Document{Heading{Level: 1, Text: "Probe of " + result.Releases[0].Label}}, ProbeBody(result, 2)...)
}

// ProbeBody lays out a probe's findings, facts and limits, with headings of the given level.
func ProbeBody(result probe.Result, level int) Document {
	var document Document
	for _, finding := range result.Findings {
		document = append(document, findingBlocks(finding)...)
	}
	if len(result.Facts) > 0 {
		document = append(append(document, Heading{Level: level, Text: "Facts"}), factBlocks(result.Facts)...)
	}
	var limits Bullets
	for _, limit := range result.Limits {
		limits = append(limits, Paragraph{Say(limit)})
	}
	return append(document, Heading{Level: level, Text: "Limits"}, limits)
}
