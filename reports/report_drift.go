package reports

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/internal/assay"
)

// RecordedDrift is Drift, followed by what the transcript that gave the prompt records.
func RecordedDrift(result assay.Drift) Document {
	recorded := result.Transcript
	source := Paragraph{Say("The prompt is the transcript's first. It was written by "), Quote(strings.Join(recorded.Versions, ", ")), Say(".")}
	if len(recorded.Versions) == 0 {
		source = Paragraph{Say("The prompt is the first of a transcript that names no version.")}
	} else if !recorded.SameRelease {
		source = append(source, Span{Text: " That is another release, so these are not the headers that it was sent with.", Style: Unsure})
	}
	document := append(Drift(result.Result), source)
	if len(recorded.Causes) == 0 {
		return append(document, Paragraph{Say("It shows no cache rebuild.")})
	}
	var list Bullets
	for _, cause := range recorded.Causes {
		list = append(list, Paragraph{Say(fmt.Sprintf("%s (%s): %s, %s tokens rewritten", cause.Cause, cause.Basis, Plural(cause.Rebuilds, "cache rebuild"), humanize.Comma(cause.Tokens)))})
	}
	return append(document, list)
}

// driftTable has a row for each release.
func driftTable(releases []assay.ReleaseReport) Table {
	table := Table{Header: []string{"release", "fresh", "resumed", "drifts", "recipe"}}
	for _, r := range releases {
		prediction := r.Drift
		value := func(text *string) Span {
			switch {
			case text != nil:
				return Quote(*text)
			case prediction.HeaderSent != nil && !*prediction.HeaderSent:
				return Span{Text: "not sent", Style: Dim}
			}
			return Span{Text: "unknown", Style: Unsure}
		}
		drifts := Span{Text: "unknown", Style: Unsure}
		if prediction.Drifts != nil {
			drifts = map[bool]Span{true: {Text: "yes", Style: Bad}, false: {Text: "no", Style: Good}}[*prediction.Drifts]
		}
		table.Rows = append(table.Rows, []Span{Say(r.Release.Label), value(prediction.Fresh), value(prediction.Resumed), drifts, Say(string(prediction.Basis))})
	}
	return table
}
