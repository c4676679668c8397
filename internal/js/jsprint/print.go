// Package jsprint lays out minified JavaScript for reading. It changes only the
// white space between tokens: it never joins two tokens, keeps every line break,
// and adds one only where no automatic semicolon can result.
package jsprint

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"ccassay/internal/js/jsindex"
)

const (
	// lineWidth is the column that lines try to stay within.
	lineWidth = 100
	// deepestIndent keeps the output linear in the input, however deep the nesting.
	deepestIndent = 32
	indentation   = "                                                                "
	flushAt       = 256 << 10
)

// Write lays out a whole module. If the source cannot be read as JavaScript it fails before writing anything.
func Write(w io.Writer, source []byte) error {
	index, err := jsindex.New(source)
	if err != nil {
		return err
	}
	if hasHTMLComment(index, jsindex.Range{End: len(source)}) {
		return errors.New("the code holds an HTML-like comment")
	}
	p := newPrinter(index, jsindex.Range{End: len(source)}, min(2*len(source), 2*flushAt))
	for p.printToken() {
		if len(p.out) >= flushAt {
			if _, err := w.Write(p.out); err != nil {
				return err
			}
			p.lineStart -= len(p.out)
			p.out = p.out[:0]
		}
	}
	_, err = w.Write(p.out)
	return err
}

// Part lays out a range that starts and ends between tokens. It leaves one with an HTML-like comment as it is.
func Part(index *jsindex.Index, part jsindex.Range) string {
	if hasHTMLComment(index, part) {
		return string(index.Text(part))
	}
	p := newPrinter(index, part, 2*(part.End-part.Start))
	for more := true; more; {
		more = p.printToken()
	}
	return string(p.out)
}

// separator is what goes between two tokens. Of two wishes the greater wins.
type separator uint8

const (
	nothing separator = iota
	space
	lineBreak
)

type printer struct {
	*jsindex.Index
	end int
	out []byte
	// lineStart indexes out, and is negative once the line's start has been flushed.
	lineStart  int
	lineIndent int
	started    bool

	// pending and pendingIndent are the wish for what precedes the next token.
	pending       separator
	pendingIndent int

	previous jsindex.Token
	// keyword is the previous token if that is a keyword.
	keyword string
	// afterOperand tells a binary operator from a prefix.
	afterOperand bool

	frame
	outer []frame
}

func newPrinter(index *jsindex.Index, part jsindex.Range, capacity int) *printer {
	p := &printer{Index: index, end: part.End, out: make([]byte, 0, capacity), frame: frame{kind: block, broken: true}}
	p.previous.End = part.Start
	return p
}

// printToken reports whether there was a token left.
func (p *printer) printToken() bool {
	token := p.Next(p.previous.End)
	if token.Kind() == jsindex.None || token.Start >= p.end {
		p.gap(p.Source[min(p.previous.End, p.end):p.end])
		if p.started {
			p.out = append(p.out, '\n')
		}
		return false
	}
	if token.Start > p.previous.End {
		p.gap(p.Source[p.previous.End:token.Start])
	}
	keyword := ""
	switch token.Kind() {
	case jsindex.Word:
		keyword = p.word(token)
	case jsindex.Open:
		p.open(token)
	case jsindex.Close:
		p.close(token)
	case jsindex.Operator:
		p.operator(token)
	default:
		p.literal(token)
	}
	p.previous, p.keyword = token, keyword
	return true
}

// gap keeps the comments between two tokens, and at least the separation that they had.
func (p *printer) gap(text []byte) {
	isSpace := func(r rune) bool { return r <= ' ' }
	rest := bytes.TrimLeftFunc(text, isSpace)
	p.keepSeparation(text[:len(text)-len(rest)])
	if comments := bytes.TrimRightFunc(rest, isSpace); len(comments) > 0 {
		owed := p.pending
		p.wantSpace()
		p.emitLines(string(comments))
		p.pending = max(owed, space)
		p.keepSeparation(rest[len(comments):])
	}
}

func (p *printer) keepSeparation(blank []byte) {
	switch {
	case p.pending == lineBreak || len(blank) == 0:
	case bytes.ContainsAny(blank, "\r\n"):
		p.wantLine(p.itemIndent())
	default:
		p.wantSpace()
	}
}

func (p *printer) wantSpace() { p.pending = max(p.pending, space) }

func (p *printer) wantLine(indent int) {
	p.pending, p.pendingIndent = lineBreak, min(indent, deepestIndent)
}

func (p *printer) emit(text string) {
	switch {
	case !p.started:
		p.started = true
	case p.pending == space:
		p.out = append(p.out, ' ')
	case p.pending == lineBreak:
		p.out = append(p.out, '\n')
		p.lineStart, p.lineIndent = len(p.out), p.pendingIndent
		p.out = append(p.out, indentation[:2*p.lineIndent]...)
	}
	p.pending = nothing
	p.out = append(p.out, text...)
}

// emitLines is emit for a text that can hold line breaks.
func (p *printer) emitLines(text string) {
	p.emit(text)
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.lineStart = len(p.out) - len(text) + last + 1
	}
}

func (p *printer) column() int { return len(p.out) - p.lineStart }

// room is how many bytes of minified source still fit on the line, allowing for the spaces that they gain.
// Deep code keeps a useful width.
func (p *printer) room() int {
	const gain, freeIndent = 6, 10
	left := lineWidth - p.column() + 2*max(p.lineIndent-freeIndent, 0)
	return left - left/gain
}

// fits reports whether the code from an offset up to one of the stop operators, or to the closing bracket, fits on the line.
func (p *printer) fits(from int, stops string) bool {
	limit := from + p.room()
	for at := from; at <= limit; {
		token := p.Step(at)
		if token.Kind() == jsindex.None || token.Kind() == jsindex.Close || token.Start >= p.end ||
			token.Kind() == jsindex.Operator && len(token.Text) == 1 && strings.Contains(stops, token.Text) {
			return true
		}
		at = token.End
	}
	return false
}
