package reports

import (
	"fmt"
	"slices"

	"ccassay/internal/assay"
	"ccassay/internal/program"
)

// examinedDetails is checkDetails, followed by what a probe saw besides.
func examinedDetails(examined assay.Examined) Document {
	document := checkDetails(examined.Checked)
	if examined.Probe == nil || len(examined.Probe.Facts) == 0 {
		return document
	}
	document = append(document, Paragraph{{Text: "Seen by the probe", Style: Strong}, Say(": facts without a verdict.")})
	return append(document, factBlocks(examined.Probe.Facts)...)
}

// probeNotes says where running agreed with reading, where it did not, and what a run cannot show.
func probeNotes(result assay.CheckResult) Document {
	var document Document
	var disagreements, notRun, limits Bullets
	agreements := 0
	for _, examined := range result.Examined {
		if examined.Probe == nil {
			continue
		}
		for _, d := range examined.Disagreements {
			disagreements = append(disagreements, Paragraph{
				Say(fmt.Sprintf("%s, %s: read as ", examined.Release.Label, d.Check)), verdictSpan(d.Read.Verdict), Say(", observed "), verdictSpan(d.Observed.Verdict),
				Say(fmt.Sprintf(". Read: %s Observed: %s", d.Read.Reason, d.Observed.Reason)),
			})
		}
		if examined.Probe.NotRun != "" {
			notRun = append(notRun, Paragraph{Say(examined.Probe.NotRun)})
		}
		for _, observed := range examined.Probe.Findings {
			i := slices.IndexFunc(examined.Findings, func(f program.Finding) bool { return f.Check == observed.Check })
			switch settled := examined.Findings[i]; {
			case settled.Method != program.Read || settled.Verdict == program.Unknown:
			case observed.Verdict == program.Unknown:
				notRun = append(notRun, Paragraph{Say(fmt.Sprintf("%s, %s: %s", examined.Release.Label, observed.Check, observed.Reason))})
			case observed.Verdict == settled.Verdict:
				agreements++
			}
		}
		for _, limit := range examined.Probe.Limits[min(len(limits), len(examined.Probe.Limits)):] {
			limits = append(limits, Paragraph{Say(limit)})
		}
	}
	if disagreements != nil {
		document = append(document, Paragraph{{Text: "Reading and running disagree", Style: Strong}, Say(". A fault that either finds counts.")}, disagreements)
	}
	if notRun != nil {
		document = append(document, Paragraph{{Text: "Not observed", Style: Unsure}, Say(":")}, notRun)
	}
	if limits != nil {
		lead := "Limits of the probe:"
		if agreements > 0 {
			lead = fmt.Sprintf("The probe confirmed %s. Its limits:", Plural(agreements, "verdict"))
		}
		document = append(document, Paragraph{Say(lead)}, limits)
	}
	return document
}
