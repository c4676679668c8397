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
	document := probeCaveats(result)
	var limits []string
	agreements := 0
	for _, examined := range result.AllReports() {
		if examined.Probe == nil || examined.Probe.NotRun != "" {
			continue
		}
		limits = examined.Probe.Limits
		for _, observed := range examined.Probe.Findings {
			if settled := findingOf(examined, observed.Check); settled.Method == finders.Read && settled.Verdict.Decided() && settled.Verdict == observed.Verdict {
				agreements++
			}
		}
	}
	if limits == nil {
		return document
	}
	lead := "Limits of the probe:"
	if agreements > 0 {
		lead = fmt.Sprintf("The probe confirmed %s. Its limits:", doc.Plural(agreements, "verdict"))
	}
	return append(document, doc.Paragraph{doc.Say(lead)}, Sentences(limits))
}

// Sentences makes a list of plain texts.
func Sentences(texts []string) (list doc.Bullets) {
	for _, text := range texts {
		list = append(list, doc.Paragraph{doc.Say(text)})
	}
	return list
}

func findingOf(examined check.Report, id string) finders.Finding {
	return examined.Findings[slices.IndexFunc(examined.Findings, func(f finders.Finding) bool { return f.Check == id })]
}

// probeCaveats is what a reader must know of a run beyond its verdicts.
func probeCaveats(result check.Result) (document doc.Document) {
	var disagreements doc.Bullets
	var notRun, notes []string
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
			notRun = append(notRun, examined.Probe.NotRun)
		}
		for _, observed := range examined.Probe.Findings {
			if observed.Verdict == finders.VerdictUnknown && findingOf(examined, observed.Check).Verdict.Decided() {
				notRun = append(notRun, fmt.Sprintf("%s, %s: %s", examined.Release.Label, observed.Check, observed.Reason))
			}
		}
		for _, note := range examined.Probe.Notes {
			notes = append(notes, examined.Release.Label+": "+note)
		}
	}
	if disagreements != nil {
		document = append(document, doc.Paragraph{{Text: "Reading and running disagree", Style: doc.Strong}, doc.Say(". A fault that either finds counts.")}, disagreements)
	}
	if notRun != nil {
		document = append(document, doc.Paragraph{{Text: "Not observed", Style: doc.Unsure}, doc.Say(":")}, Sentences(notRun))
	}
	return append(document, Costs(notes)...)
}

// Costs lists a probe's notes.
func Costs(notes []string) doc.Document {
	if len(notes) == 0 {
		return nil
	}
	return doc.Document{doc.Paragraph{{Text: "Costs that are not faults", Style: doc.Strong}, doc.Say(":")}, Sentences(notes)}
}
