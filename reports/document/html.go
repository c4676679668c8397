package document

import (
	_ "embed"
	"html"
	"strconv"
	"strings"
)

//go:embed page.css
var pageStyle string

type htmlWriter struct{ textWriter }

var htmlTags = [...][2]string{
	Verbatim: {"<code>", "</code>"},
	Strong:   {"<strong>", "</strong>"},
	Dim:      {`<span class="dim">`, "</span>"},
	Good:     {`<span class="good">`, "</span>"},
	Bad:      {`<span class="bad">`, "</span>"},
	Unsure:   {`<span class="unsure">`, "</span>"},
	Inserted: {"<ins>", "</ins>"},
	Deleted:  {"<del>", "</del>"},
}

func escapeHTML(text string) string { return html.EscapeString(Visible(text)) }

// page writes one self-contained file, whose policy forbids scripts and requests.
func (w *htmlWriter) page(document Document) {
	title := "ccassay"
	if len(document) > 0 {
		if heading, ok := document[0].(Heading); ok {
			title = heading.Text
		}
	}
	w.put(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>`, escapeHTML(title), "</title>\n<style>\n", pageStyle, "</style>\n<main>\n")
	w.document(document)
	w.put("</main>\n</html>\n")
}

func (w *htmlWriter) document(document Document) {
	for _, block := range document {
		block.html(w)
	}
}

func (w *htmlWriter) spans(opening string, spans []Span, closing string) {
	w.put(opening)
	for _, span := range spans {
		w.put(htmlTags[span.Style][0], escapeHTML(span.Text), htmlTags[span.Style][1])
	}
	w.put(closing)
}

func (h Heading) html(w *htmlWriter) {
	level := strconv.Itoa(h.Level)
	w.put("<h", level, ">", escapeHTML(h.Text), "</h", level, ">\n")
}

func (p Paragraph) html(w *htmlWriter) { w.spans("<p>", p, "</p>\n") }

func (b Bullets) html(w *htmlWriter) {
	w.put("<ul>\n")
	for _, item := range b {
		w.spans("<li>", item, "</li>\n")
	}
	w.put("</ul>\n")
}

func (c Changes) html(w *htmlWriter) { Bullets(c).html(w) }

func (c Code) html(w *htmlWriter) {
	lines := VisibleLines(c.Text)
	for i, line := range lines {
		tags := htmlTags[map[Style]Style{Inserted: Good, Deleted: Bad, Dim: Dim}[c.lineStyle(line)]]
		lines[i] = tags[0] + html.EscapeString(line) + tags[1]
	}
	w.put("<pre>", strings.Join(lines, "\n"), "</pre>\n")
}

func (d Details) html(w *htmlWriter) {
	w.put("<details><summary>", escapeHTML(d.Summary), "</summary>\n")
	w.document(d.Body)
	w.put("</details>\n")
}

func (t Table) html(w *htmlWriter) {
	class := "plain"
	if t.Numeric {
		class = "numeric"
	}
	w.put(`<div class="scroll"><table class="`, class, "\">\n")
	if t.Header != nil {
		w.put("<tr>")
		for _, title := range t.Header {
			w.put(`<th scope="col">`, escapeHTML(title), "</th>")
		}
		w.put("</tr>\n")
	}
	for _, row := range t.Rows {
		w.put("<tr>")
		for i := range row {
			w.spans("<td>", row[i:i+1], "</td>")
		}
		w.put("</tr>\n")
	}
	w.put("</table></div>\n")
}
