package layout

import (
	"slices"

	"ccassay/finders"
	"ccassay/internal/history/timeline"
	doc "ccassay/reports/document"
)

// HistoryPage draws a history as a timeline, whose columns are the ranges in which nothing that it follows changes.
func HistoryPage(h timeline.History) doc.Document {
	document := doc.Document{doc.Heading{Level: 1, Text: "History of Claude Code " + versionRange(h.Versions, 0, len(h.Versions))}}
	if rows := followedIn(h); rows != nil {
		document = append(document, historyChart(h.Versions, rows), doc.Details{Summary: "The same as a table", Body: historyTables(h)})
	}
	return append(document, historyNotes(h)...)
}

func historyChart(versions []string, rows []followed) doc.Chart {
	edges := []int{len(versions)}
	for _, f := range rows {
		for _, p := range f.periods() {
			edges = append(edges, p.Start)
		}
	}
	edges = slices.Compact(slices.Sorted(slices.Values(edges)))
	chart := doc.Chart{Caption: "The versions in which each is found"}
	for i := 1; i < len(edges); i++ {
		chart.Releases = append(chart.Releases, versionRange(versions, edges[i-1], edges[i]))
	}
	anyPartial := false
	for _, f := range rows {
		row := doc.ChartRow{Title: shortName(f.name)}
		for _, p := range f.periods() {
			key := f.stateCell(p.State)
			if !slices.Contains(chart.Legend, key) {
				chart.Legend = append(chart.Legend, key)
			}
			anyPartial = anyPartial || p.isPartial()
			row.Cells = append(row.Cells, periodCell(key, p, versions, slices.Index(edges, p.End)-slices.Index(edges, p.Start)))
		}
		chart.Rows = append(chart.Rows, row)
	}
	if anyPartial {
		chart.Legend = append(chart.Legend, doc.ChartCell{Class: "present partial", Meaning: "stripes: only some of these releases are indexed"})
	}
	return chart
}

func (f followed) stateCell(state timeline.State) doc.ChartCell {
	switch {
	case state == timeline.NotIndexed:
		return doc.ChartCell{Class: "verdict unindexed", Meaning: string(state)}
	case f.isCheck || state == timeline.Unknown:
		return verdictCell(finders.Verdict(state), finders.Read, string(state))
	case state == timeline.Present:
		return doc.ChartCell{Class: "verdict present", Text: "●", Meaning: string(state)}
	}
	return doc.ChartCell{Class: "verdict absent", Text: "–", Meaning: string(state)}
}

// periodCell stretches the legend's cell for a state over a period.
func periodCell(cell doc.ChartCell, p period, versions []string, columns int) doc.ChartCell {
	cell.Class, cell.Columns = cell.Class+" span", columns
	if p.isPartial() {
		cell.Class += " partial"
		cell.Meaning += " in " + p.count() + " releases, and the others are not indexed"
	}
	if p.Detail != "" {
		cell.Meaning += "; " + p.Detail
	}
	if p.State == timeline.Present && p.Detail != "" {
		cell.Text = p.Detail
	}
	if columns > 1 {
		cell.Meaning = versionRange(versions, p.Start, p.End) + ": " + cell.Meaning
	}
	return cell
}
