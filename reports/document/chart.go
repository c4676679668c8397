package document

import "strconv"

// Chart has a column for each release, or for each range of them. Only HTML draws it; the other formats show its table.
type Chart struct {
	Caption  string
	Releases []string
	Rows     []ChartRow
	Legend   []ChartCell
	Table    Document
}

// ChartRow is one check or marker across the releases.
type ChartRow struct {
	Title string
	Cells []ChartCell
}

// ChartCell says in its text what its colour or height shows.
type ChartCell struct {
	Class, Text, Meaning string
	// Height is that of a bar, in pixels.
	Height int
	// Columns is how many the cell covers, if more than one. Its meaning then has to name its releases.
	Columns int
}

func (c Chart) text(w *textWriter)         { w.document(c.Table) }
func (c Chart) markdown(w *markdownWriter) { w.document(c.Table) }

func (c Chart) html(w *htmlWriter) {
	const mostWideColumns = 8
	class := "chart"
	if len(c.Releases) > mostWideColumns {
		class += " narrow"
	}
	w.put(`<div class="scroll"><table class="`, class, `" aria-label="`, escapeHTML(c.Caption), "\">\n<tr><td></td>")
	for _, release := range c.Releases {
		w.put(`<th scope="col"><span>`, escapeHTML(release), "</span></th>")
	}
	w.put("</tr>\n")
	for _, row := range c.Rows {
		w.put(`<tr><th scope="row">`, escapeHTML(row.Title), "</th>")
		column := 0
		for _, cell := range row.Cells {
			title, colspan := c.Releases[column]+": "+cell.Meaning, ""
			if cell.Columns > 1 {
				title, colspan = cell.Meaning, ` colspan="`+strconv.Itoa(cell.Columns)+`"`
			}
			column += max(cell.Columns, 1)
			w.put(`<td class="`, cell.Class, `"`, colspan, ` title="`, escapeHTML(title), `">`, escapeHTML(cell.Text))
			if cell.Height > 0 {
				w.put(`<i style="height:`, strconv.Itoa(cell.Height), `px"></i>`)
			}
			w.put("</td>")
		}
		w.put("</tr>\n")
	}
	w.put("</table></div>\n<p class=\"legend\">")
	for _, key := range c.Legend {
		w.put(`<span><b class="`, key.Class, `">`, escapeHTML(key.Text), "</b> ", escapeHTML(key.Meaning), "</span> ")
	}
	w.put("</p>\n")
}
