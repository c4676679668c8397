package reports

import (
	"fmt"
	"strconv"

	"ccassay/finders"
	"ccassay/internal/history"
	"ccassay/internal/program"
)

// chart has a column for each release. Only HTML draws it; the other formats show its table.
type chart struct {
	caption  string
	releases []string
	rows     []chartRow
	legend   []chartCell
	table    Document
}

type chartRow struct {
	title string
	cells []chartCell
}

// chartCell says in its text what its colour or height shows.
type chartCell struct {
	class, text, meaning string
	// height is that of a bar, in pixels.
	height int
}

func (c chart) text(w *textWriter)         { w.document(c.table) }
func (c chart) markdown(w *markdownWriter) { w.document(c.table) }

func (c chart) html(w *htmlWriter) {
	const mostWideColumns = 8
	class := "chart"
	if len(c.releases) > mostWideColumns {
		class += " narrow"
	}
	w.put(`<div class="scroll"><table class="`, class, `" aria-label="`, escapeHTML(c.caption), "\">\n<tr><td></td>")
	for _, release := range c.releases {
		w.put(`<th scope="col"><span>`, escapeHTML(release), "</span></th>")
	}
	w.put("</tr>\n")
	for _, row := range c.rows {
		w.put(`<tr><th scope="row">`, escapeHTML(row.title), "</th>")
		for i, cell := range row.cells {
			w.put(`<td class="`, cell.class, `" title="`, escapeHTML(c.releases[i]+": "+cell.meaning), `">`, escapeHTML(cell.text))
			if cell.height > 0 {
				w.put(`<i style="height:`, strconv.Itoa(cell.height), `px"></i>`)
			}
			w.put("</td>")
		}
		w.put("</tr>\n")
	}
	w.put("</table></div>\n<p class=\"legend\">")
	for _, key := range c.legend {
		w.put(`<span><b class="`, key.class, `">`, escapeHTML(key.text), "</b> ", escapeHTML(key.meaning), "</span> ")
	}
	w.put("</p>\n")
}

func verdictCell(verdict program.Verdict, method program.Method, meaning string) chartCell {
	cell := chartCell{class: "verdict " + string(verdict), meaning: meaning}
	cell.text = map[program.Verdict]string{program.Affected: "✕", program.Clear: "✓", program.Unknown: "?"}[verdict]
	if method == program.Observed {
		cell.class += " observed"
	}
	return cell
}

// timeline has a row for each check. Every release has the same checks, in the same order.
func timeline(releases []string, findings [][]program.Finding, table Document) chart {
	c := chart{caption: "Verdict of each check in each release", releases: releases, table: table}
	for _, verdict := range []program.Verdict{program.Affected, program.Clear, program.Unknown} {
		c.legend = append(c.legend, verdictCell(verdict, program.Read, string(verdict)))
	}
	observed := false
	for i, first := range findings[0] {
		row := chartRow{title: first.Check}
		for _, release := range findings {
			f := release[i]
			row.cells = append(row.cells, verdictCell(f.Verdict, f.Method, fmt.Sprintf("%s. %s", verdictAndMethod(f).Text, f.Reason)))
			observed = observed || f.Method == program.Observed
		}
		c.rows = append(c.rows, row)
	}
	if observed {
		c.legend = append(c.legend, chartCell{class: "verdict observed", meaning: "observed by running the release"})
	}
	return c
}

// barRow scales each basis apart, since counts on different bases cannot be compared.
func barRow(marker history.MarkerRow) chartRow {
	const shortest, tallest = 2, 26
	highest := map[finders.Basis]int{}
	for _, count := range marker.Cells {
		if count.Found() {
			highest[count.Basis] = max(highest[count.Basis], *count.Number)
		}
	}
	row := chartRow{title: marker.Text}
	for _, count := range marker.Cells {
		cell := chartCell{class: "bar dim", text: count.String(), meaning: fmt.Sprintf("%s in %s", count, count.Basis)}
		if count.Number == nil {
			cell.class, cell.meaning = "bar unsure", count.Reason
		} else if count.Found() {
			cell.class, cell.height = "bar "+string(count.Basis), max(shortest, *count.Number*tallest/highest[count.Basis])
		}
		row.cells = append(row.cells, cell)
	}
	return row
}
