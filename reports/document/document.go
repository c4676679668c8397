// Package document renders blocks as text, Markdown, CSV and HTML, and results as JSON.
// Blocks hold plain strings; the renderers alone know what must be escaped in each format.
package document

import "fmt"

// Document is a result laid out for people.
type Document []Block

// Block is one part of a document.
type Block interface {
	text(*textWriter)
	markdown(*markdownWriter)
	html(*htmlWriter)
}

// Style says what a span means. Colour only ever repeats what the words say.
type Style uint8

// The styles.
const (
	Plain    Style = iota
	Verbatim       // text from a release or a user, a name, a command
	Strong
	Dim
	Good
	Bad
	Unsure
	Inserted // words of a word diff
	Deleted
)

// Span is a piece of text in one style.
type Span struct {
	Text  string
	Style Style
}

// Say returns a plain span.
func Say(text string) Span { return Span{Text: text} }

// Quote returns a verbatim span.
func Quote(text string) Span { return Span{Text: text, Style: Verbatim} }

// Heading is a title; level 1 is the largest.
type Heading struct {
	Level int
	Text  string
}

// Paragraph is running text.
type Paragraph []Span

// Bullets is a list.
type Bullets []Paragraph

// Changes is a list of things that changed. Text marks them with ~, as a dash would read as a removal.
type Changes []Paragraph

// Code is lines shown as they are. In the language "diff", lines are coloured by their sign.
type Code struct {
	Language string
	Text     string
}

// Table is rows of cells. Without a header it is a list of names and values.
// The CSV form of a document is its first table.
type Table struct {
	Header []string
	Rows   [][]Span
	// Numeric aligns every column but the first to the right.
	Numeric bool
}

// Details is a part that Markdown and HTML fold away under its summary.
type Details struct {
	Summary string
	Body    Document
}

// Plural returns "1 release" or "2 releases".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
