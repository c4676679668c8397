package layout

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/internal/assay"
	doc "ccassay/reports/document"
)

// RecordedDrift is Drift, followed by what the transcript that gave the prompt records.
func RecordedDrift(result assay.Drift) doc.Document {
	recorded := result.Transcript
	source := doc.Paragraph{doc.Say("The prompt is the transcript's first. It was written by "), doc.Quote(strings.Join(recorded.Versions, ", ")), doc.Say(".")}
	if len(recorded.Versions) == 0 {
		source = doc.Paragraph{doc.Say("The prompt is the first of a transcript that names no version.")}
	} else if !recorded.SameRelease {
		source = append(source, doc.Span{Text: " That is another release, so these are not the headers that it was sent with.", Style: doc.Unsure})
	}
	document := append(Drift(result.Drift), source)
	if len(recorded.Causes)+len(recorded.UncachedCauses) == 0 {
		return append(document, doc.Paragraph{doc.Say("It shows no cache rebuild.")})
	}
	var list doc.Bullets
	for _, cause := range recorded.Causes {
		list = append(list, doc.Paragraph{doc.Say(fmt.Sprintf("%s (%s): %s, %s tokens rewritten", cause.Cause, cause.Basis, doc.Plural(cause.Rebuilds, "cache rebuild"), humanize.Comma(cause.Rewritten)))})
	}
	for _, cause := range recorded.UncachedCauses {
		list = append(list, doc.Paragraph{doc.Say(fmt.Sprintf("%s (%s): %s", cause.Cause, cause.Basis, uncachedClause(cause.Misses)))})
	}
	return append(document, list)
}

// driftTable has a row for each release.
func driftTable(releases []assay.ReleaseReport) doc.Table {
	table := doc.Table{Header: []string{"release", "fresh", "resumed", "drifts", "recipe"}}
	for _, r := range releases {
		prediction := r.Drift
		value := func(text *string) doc.Span {
			switch {
			case text != nil:
				return doc.Quote(*text)
			case prediction.HeaderSent != nil && !*prediction.HeaderSent:
				return doc.Span{Text: "not sent", Style: doc.Dim}
			}
			return doc.Span{Text: "unknown", Style: doc.Unsure}
		}
		drifts := doc.Span{Text: "unknown", Style: doc.Unsure}
		if prediction.Drifts != nil {
			drifts = map[bool]doc.Span{true: {Text: "yes", Style: doc.Bad}, false: {Text: "no", Style: doc.Good}}[*prediction.Drifts]
		}
		table.Rows = append(table.Rows, []doc.Span{doc.Say(r.Release.Label), value(prediction.Fresh), value(prediction.Resumed), drifts, doc.Say(string(prediction.Basis))})
	}
	return table
}
