package reports

import (
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	doc "ccassay/reports/document"
)

// ExaminedDetails is checkDetails, followed by what a probe saw besides.
func ExaminedDetails(examined check.Report) doc.Document {
	document := checkDetails(examined)
	if examined.Probe == nil || len(examined.Probe.Facts) == 0 {
		return document
	}
	document = append(document, doc.Paragraph{{Text: "Seen by the probe", Style: doc.Strong}, doc.Say(": facts without a verdict.")})
	return append(document, Facts(examined.Probe.Facts)...)
}

// ProbeNotes says where running agreed with reading, where it did not, and what a run cannot show.
func ProbeNotes(result check.Result) doc.Document {
	var document doc.Document
	var disagreements, notRun, limits doc.Bullets
	agreements := 0
	for _, examined := range result.AllReports() {
		if examined.Probe == nil {
			continue
		}
		for _, d := range examined.Disagreements {
			disagreements = append(disagreements, doc.Paragraph{
				doc.Say(fmt.Sprintf("%s, %s: read as ", examined.Release.Label, d.Check)), Verdict(d.Read.Verdict), doc.Say(", observed "), Verdict(d.Observed.Verdict),
				doc.Say(fmt.Sprintf(". Read: %s Observed: %s", d.Read.Reason, d.Observed.Reason)),
			})
		}
		if examined.Probe.NotRun != "" {
			notRun = append(notRun, doc.Paragraph{doc.Say(examined.Probe.NotRun)})
		}
		for _, observed := range examined.Probe.Findings {
			i := slices.IndexFunc(examined.Findings, func(f finders.Finding) bool { return f.Check == observed.Check })
			switch settled := examined.Findings[i]; {
			case settled.Method != finders.Read || settled.Verdict == finders.VerdictUnknown:
			case observed.Verdict == finders.VerdictUnknown:
				notRun = append(notRun, doc.Paragraph{doc.Say(fmt.Sprintf("%s, %s: %s", examined.Release.Label, observed.Check, observed.Reason))})
			case observed.Verdict == settled.Verdict:
				agreements++
			}
		}
		for _, limit := range examined.Probe.Limits[min(len(limits), len(examined.Probe.Limits)):] {
			limits = append(limits, doc.Paragraph{doc.Say(limit)})
		}
	}
	if disagreements != nil {
		document = append(document, doc.Paragraph{{Text: "Reading and running disagree", Style: doc.Strong}, doc.Say(". A fault that either finds counts.")}, disagreements)
	}
	if notRun != nil {
		document = append(document, doc.Paragraph{{Text: "Not observed", Style: doc.Unsure}, doc.Say(":")}, notRun)
	}
	if limits != nil {
		lead := "Limits of the probe:"
		if agreements > 0 {
			lead = fmt.Sprintf("The probe confirmed %s. Its limits:", doc.Plural(agreements, "verdict"))
		}
		document = append(document, doc.Paragraph{doc.Say(lead)}, limits)
	}
	return document
}
