package document

import (
	"html"
	"strings"
)

type markdownWriter struct{ textWriter }

func (w *markdownWriter) document(document Document) {
	for i, block := range document {
		if i > 0 {
			w.put("\n")
		}
		block.markdown(w)
	}
}

// escapeMarkdown also breaks up @name and #123, which GitHub would turn into notifications.
func escapeMarkdown(text string) string {
	var out strings.Builder
	text = Visible(text)
	for i := range len(text) {
		c := text[i]
		insideWord := i > 0 && isAlphanumeric(text[i-1])
		switch {
		case c == '_' && insideWord && i+1 < len(text) && isAlphanumeric(text[i+1]):
		case strings.IndexByte("\\`*_[]<>&~$#", c) >= 0:
			out.WriteByte('\\')
		}
		out.WriteByte(c)
		if c == '#' || c == '@' && !insideWord {
			out.WriteString("&#8203;")
		}
	}
	return out.String()
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 }

// fenceFor returns a run of backticks longer than any in text.
func fenceFor(text string, shortest int) string {
	longest, run := 0, 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(longest+1, shortest))
}

func (s Span) markdown() string {
	if strings.TrimSpace(s.Text) == "" {
		return Visible(s.Text)
	}
	switch s.Style {
	case Verbatim:
		text := Visible(s.Text)
		fence := fenceFor(text, 1)
		if strings.Trim(text, "` ") != text {
			text = " " + text + " "
		}
		return fence + text + fence
	case Strong, Bad:
		return "**" + escapeMarkdown(strings.TrimSpace(s.Text)) + "**" + s.Text[len(strings.TrimRight(s.Text, " ")):]
	case Inserted:
		return "<ins>" + escapeMarkdown(s.Text) + "</ins>"
	case Deleted:
		return "<del>" + escapeMarkdown(s.Text) + "</del>"
	default:
		return escapeMarkdown(s.Text)
	}
}

func (h Heading) markdown(w *markdownWriter) {
	w.put(strings.Repeat("#", h.Level), " ", escapeMarkdown(h.Text), "\n")
}

func (p Paragraph) markdown(w *markdownWriter) {
	var line strings.Builder
	for _, span := range p {
		line.WriteString(span.markdown())
	}
	w.put(escapeListMark(line.String()), "\n")
}

// escapeListMark keeps a line that starts with "-", "+" or "1." from becoming a list or a rule.
func escapeListMark(line string) string {
	line = strings.TrimLeft(line, " ")
	mark, at := "-+", len(line)-len(strings.TrimLeft(line, "0123456789"))
	if at > 0 {
		mark = ".)"
		if at+1 < len(line) && line[at+1] != ' ' {
			return line // a version or a decimal
		}
	}
	if at == len(line) || strings.IndexByte(mark, line[at]) < 0 {
		return line
	}
	return line[:at] + `\` + line[at:]
}

func (b Bullets) markdown(w *markdownWriter) {
	for _, item := range b {
		w.put("- ")
		item.markdown(w)
	}
}

func (c Changes) markdown(w *markdownWriter) { Bullets(c).markdown(w) }

func (c Code) markdown(w *markdownWriter) {
	fence := fenceFor(c.Text, 3)
	w.put(fence, c.Language, "\n", strings.Join(VisibleLines(c.Text), "\n"), "\n", fence, "\n")
}

func (d Details) markdown(w *markdownWriter) {
	w.put("<details><summary>", html.EscapeString(Visible(d.Summary)), "</summary>\n\n")
	w.document(d.Body)
	w.put("\n</details>\n")
}

func (t Table) markdown(w *markdownWriter) {
	columns := len(t.Header)
	for _, row := range t.Rows {
		columns = max(columns, len(row))
	}
	header, rule := make([]Span, columns), " --- |"
	for i, title := range t.Header {
		header[i] = Say(title)
	}
	if t.Numeric {
		rule = " ---: |"
	}
	w.row(header)
	w.put("| --- |", strings.Repeat(rule, max(columns-1, 0)), "\n")
	for _, row := range t.Rows {
		w.row(row)
	}
}

func (w *markdownWriter) row(cells []Span) {
	for _, cell := range cells {
		w.put("| ", strings.ReplaceAll(cell.markdown(), "|", `\|`), " ")
	}
	w.put("|\n")
}
