package document

import (
	"bufio"
	"strings"

	"github.com/rivo/uniseg"
)

type textWriter struct {
	*bufio.Writer
	colour bool
	width  int
}

var ansiCodes = [...]string{Strong: "1", Dim: "2", Good: "32", Bad: "1;31", Unsure: "33", Inserted: "32", Deleted: "31"}

func (w *textWriter) document(document Document) {
	for i, block := range document {
		if i > 0 {
			w.put("\n")
		}
		block.text(w)
	}
}

// put leaves a write error to the final Flush, which reports it.
func (w *textWriter) put(parts ...string) {
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}

func (w *textWriter) styled(visible string, style Style) {
	if w.colour && ansiCodes[style] != "" {
		w.put("\x1b[", ansiCodes[style], "m", visible, "\x1b[0m")
	} else {
		w.put(visible)
	}
}

// spelled gives a word diff the brackets of git diff --word-diff.
func (s Span) spelled() string {
	switch s.Style {
	case Inserted:
		return "{+" + Visible(s.Text) + "+}"
	case Deleted:
		return "[-" + Visible(s.Text) + "-]"
	default:
		return Visible(s.Text)
	}
}

func (h Heading) text(w *textWriter) {
	w.styled(Visible(h.Text), Strong)
	w.put("\n")
}

func (p Paragraph) text(w *textWriter) {
	for _, span := range p {
		w.styled(span.spelled(), span.Style)
	}
	w.put("\n")
}

func (b Bullets) text(w *textWriter) { w.list("- ", b) }
func (c Changes) text(w *textWriter) { w.list("~ ", c) }

func (w *textWriter) list(mark string, items []Paragraph) {
	for _, item := range items {
		w.put(mark)
		item.text(w)
	}
}

func (c Code) text(w *textWriter) {
	for _, line := range VisibleLines(c.Text) {
		w.styled(line, c.lineStyle(line))
		w.put("\n")
	}
}

func (c Code) lineStyle(line string) Style {
	if c.Language != "diff" || line == "" {
		return Plain
	}
	return map[byte]Style{'+': Inserted, '-': Deleted, '@': Dim}[line[0]]
}

func (d Details) text(w *textWriter) {
	w.document(append(Document{Heading{Level: 3, Text: d.Summary}}, d.Body...))
}

const columnGap = 2

// A numeric table wider than the terminal continues below, repeating its first column.
func (t Table) text(w *textWriter) {
	rows := t.Rows
	if t.Header != nil {
		header := make([]Span, len(t.Header))
		for i, title := range t.Header {
			header[i] = Span{Text: title, Style: Strong}
		}
		rows = append([][]Span{header}, rows...)
	}
	widths := columnWidths(rows)
	for first := 1; ; {
		end := len(widths)
		if t.Numeric {
			end = columnsThatFit(widths, first, w.width)
		}
		for _, row := range rows {
			w.row(row, widths, first, end, t.Numeric)
		}
		first = end
		if first >= len(widths) {
			return
		}
		w.put("\n")
	}
}

func columnWidths(rows [][]Span) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], displayWidth(cell.spelled()))
		}
	}
	return widths
}

func columnsThatFit(widths []int, first, limit int) (end int) {
	used := 0
	for end = first; end < len(widths); end++ {
		used += columnGap + widths[end]
		if widths[0]+used > limit && end > first {
			break
		}
	}
	return end
}

func (w *textWriter) row(cells []Span, widths []int, first, end int, numeric bool) {
	padding := 0 // owed to the next cell, so that no line ends in spaces
	for i, cell := range cells {
		if i > 0 && (i < first || i >= end) {
			continue
		}
		text := cell.spelled()
		spare := widths[i] - displayWidth(text)
		if numeric && i > 0 {
			padding, spare = padding+spare, 0
		}
		if text != "" {
			w.put(strings.Repeat(" ", padding))
			w.styled(text, cell.Style)
			padding = 0
		}
		padding += spare + columnGap
	}
	w.put("\n")
}

func displayWidth(text string) int {
	if printablePrefix(text) == len(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}
