package layout

import (
	"strings"
	"unicode/utf16"

	"ccassay/internal/assay"
	doc "ccassay/reports/document"
)

// IssueLimit is the most characters that the body of a GitHub issue can have.
const IssueLimit = 65536

// IssueReport lays out as much of a report as fits an issue in Markdown. It
// leaves out evidence first, and then the releases in which no verdict changed.
func IssueReport(report assay.Report) (document doc.Document, fits bool) {
	boundaries := report.Boundaries()
	for _, layout := range []reportLayout{{Report: report}, {Report: boundaries, leftOut: len(report.Parts) - len(boundaries.Parts)}} {
		for layout.detailed = 0; layout.detailed <= len(layout.Parts); layout.detailed++ {
			longer := layout.document()
			if markdownLength(longer) > IssueLimit {
				break
			}
			document, fits = longer, true
		}
		if fits {
			return document, true
		}
	}
	return Report(report), false
}

// markdownLength counts as a browser's text field does.
func markdownLength(document doc.Document) int {
	var out strings.Builder
	_ = doc.Output{Writer: &out, Format: doc.Markdown}.Render(document) // a Builder cannot fail
	return len(utf16.Encode([]rune(out.String()))) + strings.Count(out.String(), "\n")
}
