package document

import (
	"bufio"
	"slices"
	"strconv"
	"strings"

	"ccassay/internal/quote"
)

// Mark says what a line of a Delta reports.
type Mark string

// The marks, as text writes them.
const (
	Added   Mark = "+"
	Removed Mark = "-"
	Edited  Mark = "~"
	Entry   Mark = "*"   // is no change in itself
	Detail  Mark = "   " // of the line before
)

// Line is one line of a Delta.
type Line struct {
	Mark Mark
	Text Paragraph
}

// Delta is a list of what was added, removed and changed. HTML sets the two sides of a word diff next to each other.
type Delta []Line

func (d Delta) text(w *textWriter) {
	for _, line := range d {
		w.styled(string(line.Mark), map[Mark]Style{Added: Inserted, Removed: Deleted}[line.Mark])
		w.put(" ")
		line.Text.text(w)
	}
}

// word spells a mark where a sign would start another list.
func (m Mark) word() string { return map[Mark]string{Added: "Added ", Removed: "Removed "}[m] }

func (d Delta) markdown(w *markdownWriter) {
	for _, line := range d {
		if line.Mark == Detail {
			w.put("  ")
		}
		w.put("- ", line.Mark.word())
		line.Text.markdown(w)
	}
}

func (d Delta) html(w *htmlWriter) {
	w.put("<div class=\"delta\">\n")
	for _, line := range d {
		without := func(style Style) Paragraph {
			return slices.DeleteFunc(slices.Clone(line.Text), func(span Span) bool { return span.Style == style })
		}
		before, after := without(Inserted), without(Deleted)
		switch {
		case len(before) < len(line.Text) || len(after) < len(line.Text):
			w.spans(`<div class="sides"><p>`, before, "</p>")
			w.spans("<p>", after, "</p></div>\n")
		case line.Mark == Detail:
			w.spans(`<p class="detail">`, line.Text, "</p>\n")
		default:
			style := map[Mark]Style{Added: Good, Removed: Bad}[line.Mark]
			w.spans("<p>", append(Paragraph{{Text: line.Mark.word(), Style: style}}, line.Text...), "</p>\n")
		}
	}
	w.put("</div>\n")
}

// Within cuts a paragraph's longest spans until text and Markdown both write it in at most width bytes.
func (p Paragraph) Within(width int) Paragraph {
	const shortestCut = 16
	p = slices.Clone(p)
	for {
		inText, inMarkdown, longest := 0, 0, 0
		for i, span := range p {
			p[i].Text = quote.Shorten(span.Text, width)
			inText, inMarkdown = inText+len(p[i].spelled()), inMarkdown+len(p[i].markdown())
			if len(p[i].Text) > len(p[longest].Text) {
				longest = i
			}
		}
		excess := max(inText, inMarkdown) - width
		switch {
		case excess <= 0:
			return p
		case len(p[longest].Text) > 2*shortestCut:
			length := len(p[longest].Text)
			p[longest].Text = quote.Shorten(p[longest].Text, max(length-excess-shortestCut/2, length*3/4-len("…")))
		default:
			p = append(p[:len(p)-2], Say("…"))
		}
	}
}

// Section is a heading and what belongs under it. HTML lets it be folded.
type Section struct {
	Heading
	Body Document
	// Folded says how HTML first shows it.
	Folded bool
}

func (s Section) text(w *textWriter)         { w.document(append(Document{s.Heading}, s.Body...)) }
func (s Section) markdown(w *markdownWriter) { w.document(append(Document{s.Heading}, s.Body...)) }

func (s Section) html(w *htmlWriter) {
	opening := `<details class="section" open>`
	if s.Folded {
		opening = `<details class="section">`
	}
	level := strconv.Itoa(s.Level)
	w.put(opening, "<summary><h", level, ">", escapeHTML(s.Text), "</h", level, "></summary>\n")
	w.document(s.Body)
	w.put("</details>\n")
}

// detached is a part of a document in the form that it will be written in.
type detached string

func (r detached) text(w *textWriter)         { w.put(string(r)) }
func (r detached) markdown(w *markdownWriter) { w.put(string(r)) }
func (r detached) html(w *htmlWriter)         { w.put(string(r)) }

// Detach renders blocks now, so that the texts which they point into can be freed before the whole is written.
func (o Output) Detach(document Document) Block {
	var out strings.Builder
	w := textWriter{Writer: bufio.NewWriter(&out), colour: o.Colour, width: o.Width}
	switch o.Format {
	case Markdown:
		(&markdownWriter{w}).document(document)
	case HTML:
		(&htmlWriter{w}).document(document)
	default:
		w.document(document)
	}
	_ = w.Flush() // a Builder takes every write
	return detached(out.String())
}

// Lines is how many lines a document takes in text or in Markdown, whichever is more.
func (d Document) Lines() int {
	count := func(format Format) int {
		return strings.Count(string(Output{Format: format}.Detach(d).(detached)), "\n")
	}
	return max(count(Text), count(Markdown))
}
