package layout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/finders/requests"
	"ccassay/internal/assay"
	"ccassay/internal/quote"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// ProbeLayout lays out a probe: what is affected, what the release sends, and a count of the rest.
type ProbeLayout struct {
	// All gives every finding and fact.
	All bool
}

// Document lays a result out.
func (l ProbeLayout) Document(result assay.Probed) doc.Document {
	document := doc.Document{doc.Heading{Level: 1, Text: "Probe of " + result.Releases[0].Label + reports.ConfigurationSuffix(result.Configuration)}}
	document = slices.Concat(document, l.findings(result.Findings), reports.Costs(result.Notes))
	if result.Request != nil {
		document = append(document, doc.Heading{Level: 2, Text: "First request"}, l.request(result.Request))
	}
	if l.All && len(result.Facts) > 0 {
		document = append(append(document, doc.Heading{Level: 2, Text: "Facts"}), reports.Facts(result.Facts)...)
	}
	return append(document, doc.Heading{Level: 2, Text: "Limits"}, reports.Sentences(result.Limits))
}

func (l ProbeLayout) findings(findings []finders.Finding) (document doc.Document) {
	tally := doc.Paragraph{doc.Say(reports.Tally(findings))}
	if l.All {
		for _, finding := range findings {
			document = append(document, reports.Finding(finding)...)
		}
		return append(document, tally)
	}
	document = reports.Leading(slices.DeleteFunc(slices.Clone(findings), func(f finders.Finding) bool { return f.Verdict != finders.Affected }))
	if unknowns := reports.Unknowns("", findings); unknowns != nil {
		document = append(document, unknowns)
	}
	return append(document, append(tally, doc.Say(" For every check, with its facts and evidence, add "), doc.Quote("--all")))
}

func (l ProbeLayout) request(s *requests.Summary) (lines doc.Bullets) {
	const longest = 380
	add := func(name string, values ...string) {
		text := cmp.Or(strings.Join(values, ", "), "none")
		if !l.All {
			text = quote.Shorten(text, longest)
		}
		lines = append(lines, doc.Paragraph{doc.Say(name + ": "), doc.Quote(text)})
	}
	// Only --all has room for the values of the headers.
	pairs := func(values map[string]string, spelled bool) (list []string) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if spelled {
				name += "=" + values[name]
			}
			list = append(list, name)
		}
		return list
	}
	size := func(bytes int) string { return humanize.Comma(int64(bytes)) }
	add("model", s.Model)
	add("bytes", fmt.Sprintf("%s (tools %s; system %s; messages %s)", size(s.Bytes), size(s.ToolBytes), size(s.SystemBytes), size(s.MessageBytes)))
	add("endpoint", s.Endpoint)
	add("betas", s.Betas...)
	add("headers", pairs(s.Headers, l.All)...)
	add("fields", pairs(s.Fields, l.All)...)
	add("roles", s.Roles...)
	add("block types", s.BlockTypes...)
	add("cache marks", s.Marks...)
	add("tools", requests.Names(s.Tools)...)
	add("tools on demand", s.OnDemand...)
	add("tool types", s.ToolTypes...)
	add("schema keywords", s.SchemaKeywords...)
	add("billing block", s.Billing)
	return lines
}
