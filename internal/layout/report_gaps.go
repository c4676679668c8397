package layout

import (
	"fmt"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/internal/assay"
	doc "ccassay/reports/document"
)

// undetermined gives each gap once, with the releases that have it.
func (l reportLayout) undetermined() doc.Document {
	var gaps []string
	releases := map[string][]string{}
	for _, part := range l.Parts {
		for _, gap := range gapsOf(part, l.Comparison.Rows) {
			if releases[gap] == nil {
				gaps = append(gaps, gap)
			}
			releases[gap] = append(releases[gap], part.Release.Label)
		}
	}
	var list doc.Bullets
	for _, gap := range gaps {
		labels := releases[gap]
		where := strings.Join(labels, ", ")
		if len(labels) > 4 {
			where = fmt.Sprintf("%d releases, %s to %s", len(labels), labels[0], labels[len(labels)-1])
		}
		list = append(list, doc.Paragraph{{Text: where, Style: doc.Strong}, doc.Say(": " + gap)})
	}
	if !l.wasRun() {
		list = append(list, doc.Paragraph{doc.Say("What a release does when it runs, such as whether it replaces the cch placeholder. "), doc.Quote("--probe"), doc.Say(" observes that.")})
	}
	return doc.Document{append(list, doc.Paragraph{doc.Say("The values that remote gates have for any account, and what the API does with a request.")})}
}

func gapsOf(part assay.ReleaseReport, markers []marker.Row) []string {
	var gaps, facts, uncounted, unplayed []string
	unknown := func(prefix string, list finders.Facts) {
		for _, fact := range list {
			if !fact.Known() {
				facts = append(facts, prefix+strings.ReplaceAll(fact.Name, "_", " "))
			}
		}
	}
	for _, finding := range part.Findings {
		switch {
		case finding.Verdict == finders.Untested && check.IsRun(finding.Check):
			unplayed = append(unplayed, finding.Check)
		case !finding.Verdict.Decided():
			gaps = append(gaps, finding.Check+". "+finding.Reason)
		default:
			unknown(finding.Check+" ", finding.Facts)
		}
	}
	if unplayed != nil {
		gaps = append(gaps, "these scenarios, which were not played or do not apply: "+strings.Join(unplayed, ", ")+".")
	}
	if part.Drift.Drifts == nil {
		gaps = append(gaps, "whether the suffix drifts. "+part.Drift.Reason)
	}
	if part.Header != nil {
		unknown("header ", part.Header.Facts)
	}
	if part.Probe != nil {
		unknown("observed ", part.Probe.Facts)
	}
	if facts != nil {
		gaps = append(gaps, "these facts: "+strings.Join(facts, ", ")+".")
	}
	for i, count := range part.Counted.Counts {
		if count.Number == nil {
			uncounted = append(uncounted, markers[i].Text)
		}
	}
	if uncounted != nil {
		gaps = append(gaps, "the counts of "+strings.Join(uncounted, ", ")+".")
	}
	return gaps
}
