package layout

import (
	"fmt"

	"ccassay/finders"
	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func verdictCell(verdict finders.Verdict, method finders.Method, meaning string) doc.ChartCell {
	cell := doc.ChartCell{Class: "verdict " + string(verdict), Meaning: meaning}
	cell.Text = map[finders.Verdict]string{finders.Affected: "✕", finders.Clear: "✓", finders.VerdictUnknown: "?", finders.Untested: "–"}[verdict]
	if method == finders.Observed {
		cell.Class += " observed"
	}
	return cell
}

// verdictChart has a row for each check. Every release has the same checks, in the same order.
func verdictChart(releases []string, findings [][]finders.Finding, table doc.Document) doc.Chart {
	c := doc.Chart{Caption: "Verdict of each check in each release", Releases: releases, Table: table}
	for _, verdict := range []finders.Verdict{finders.Affected, finders.Clear, finders.VerdictUnknown, finders.Untested} {
		c.Legend = append(c.Legend, verdictCell(verdict, finders.Read, string(verdict)))
	}
	observed := false
	for i, first := range findings[0] {
		row := doc.ChartRow{Title: first.Check}
		for _, release := range findings {
			f := release[i]
			row.Cells = append(row.Cells, verdictCell(f.Verdict, f.Method, fmt.Sprintf("%s. %s", reports.VerdictAndMethod(f).Text, f.Reason)))
			observed = observed || f.Method == finders.Observed
		}
		c.Rows = append(c.Rows, row)
	}
	if observed {
		c.Legend = append(c.Legend, doc.ChartCell{Class: "verdict observed", Meaning: "observed by running the release"})
	}
	return c
}

// barRow scales each basis apart, since counts on different bases cannot be compared.
func barRow(counted marker.Row) doc.ChartRow {
	const shortest, tallest = 2, 26
	highest := map[query.Basis]int{}
	for _, count := range counted.Cells {
		if count.Found() {
			highest[count.Basis] = max(highest[count.Basis], *count.Number)
		}
	}
	row := doc.ChartRow{Title: counted.Text}
	for _, count := range counted.Cells {
		cell := doc.ChartCell{Class: "bar dim", Text: count.String(), Meaning: fmt.Sprintf("%s in %s", count, count.Basis)}
		if count.Number == nil {
			cell.Class, cell.Meaning = "bar unsure", string(count.Reason)
		} else if count.Found() {
			cell.Class, cell.Height = "bar "+string(count.Basis), max(shortest, *count.Number*tallest/highest[count.Basis])
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}
