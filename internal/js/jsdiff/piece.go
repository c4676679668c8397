// Package jsdiff compares two pieces of minified JavaScript, such as the same
// function in two builds, so that names which a minifier chose anew are no change.
package jsdiff

import (
	"strings"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// Name is something that a minifier or bundler names anew in each build: a
// variable, a label, a private member or a chunk. Equal Names mean the same thing.
type Name struct {
	Text string
	// declared tells apart variables of one spelling.
	declared jsnav.Node
}

// Definition says where the name is declared, unless it is a label, a private member or a chunk.
func (n Name) Definition() (jsnav.Definition, bool) { return n.declared.Definition() }

// lexeme is one token, or one text between a template's slots.
type lexeme struct {
	// Range is relative to the piece's text.
	jsindex.Range
	// Shape is equal for tokens that differ only by renaming or by how a character is escaped.
	Shape string
	// Name is zero for a token that is never renamed.
	Name Name
}

// nameShape can be no token's text.
const nameShape = " "

// Piece is code or text, split into what is compared.
type Piece struct {
	text []byte
	// code is not set for text.
	code       jsnav.Node
	isFunction bool
	mask       Mask
	lexemes    []lexeme
	shapes     []string
}

// Code splits code into tokens. In a whole function, a name that is declared inside is never paired with one from outside.
func Code(code jsnav.Node, isFunction bool, mask Mask) *Piece {
	return newPiece(code.Bytes(), code, isFunction, mask, lex(code, mask, jsnav.Node.Binding))
}

// lex takes a function that says whether a word in a variable's position is the program's own, and not a global.
func lex(code jsnav.Node, mask Mask, define func(word jsnav.Node) (jsnav.Definition, bool)) (lexemes []lexeme) {
	w := walker{Module: code.Module, mask: mask, visit: func(at jsindex.Range, role role, text string) {
		next := lexeme{Range: jsindex.Range{Start: at.Start - code.Start, End: at.End - code.Start}, Shape: text}
		switch role {
		case punctuation:
			for token := code.Module.Next(at.Start); !at.Empty() && token.End < at.End; token = code.Module.Next(token.End) {
				lexemes = append(lexemes, lexeme{Range: jsindex.Range{Start: token.Start - code.Start, End: token.End - code.Start}, Shape: token.Text})
				next.Start, next.Shape = token.End-code.Start, text[token.End-at.Start:]
			}
		case stringValue:
			next.Shape = `"` + text
		case templateText:
			next.Shape = "`" + text
		case tag:
			next.Shape, next.Name = nameShape, Name{Text: text}
		case variable:
			d, ok := define(code.Module.At(at))
			if ok {
				next.Shape, next.Name = nameShape, Name{text, d.Name}
			}
			if d.Kind == jsnav.Imported {
				next.Shape += importedName(d)
			}
		}
		lexemes = append(lexemes, next)
	}}
	w.walk(code.Range)
	return lexemes
}

// Text splits text into lines.
func Text(text []byte) *Piece {
	var lines []lexeme
	end := 0
	for line := range strings.Lines(string(text)) {
		lines = append(lines, lexeme{Range: jsindex.Range{Start: end, End: end + len(line)}, Shape: line})
		end += len(line)
	}
	return newPiece(text, jsnav.Node{}, false, nil, lines)
}

func newPiece(text []byte, code jsnav.Node, isFunction bool, mask Mask, lexemes []lexeme) *Piece {
	p := &Piece{text: text, code: code, isFunction: isFunction, mask: mask, lexemes: lexemes, shapes: make([]string, len(lexemes))}
	for i, next := range lexemes {
		p.shapes[i] = next.Shape
	}
	return p
}

// Named returns the first variable of a spelling that the piece uses.
func (p *Piece) Named(spelling string) (Name, bool) {
	for _, next := range p.lexemes {
		if next.Name.Text == spelling && next.Name.declared.Found() {
			return next.Name, true
		}
	}
	return Name{}, false
}

// TokenPairs counts each token together with the one before it, as single tokens are alike in all code.
type TokenPairs struct {
	counts map[[2]string]int
	total  int
}

// TokenPairs prepares the piece for Likeness.
func (p *Piece) TokenPairs() TokenPairs {
	pairs, previous := TokenPairs{map[[2]string]int{}, len(p.shapes)}, ""
	for _, shape := range p.shapes {
		pairs.counts[[2]string{previous, shape}]++
		previous = shape
	}
	return pairs
}

// Likeness is the share of their tokens that two pieces have in common, from 0 to 1.
func (a TokenPairs) Likeness(b TokenPairs) float64 {
	shared := 0
	for pair, count := range a.counts {
		shared += min(count, b.counts[pair])
	}
	return 2 * float64(shared) / float64(max(a.total+b.total, 1))
}

// borrows reports whether a name is a variable that is declared outside the piece.
func (p *Piece) borrows(name Name) bool {
	return name.declared.Found() && (name.declared.Module != p.code.Module || !p.code.Contains(name.declared.Start))
}

// fingerprints describes the definition of each name that has one outside the piece.
func (p *Piece) fingerprints() map[Name]string {
	prints := map[Name]string{}
	for _, next := range p.lexemes {
		if _, done := prints[next.Name]; !done {
			prints[next.Name] = p.fingerprint(next.Name)
		}
	}
	return prints
}

// fingerprint describes the definition of a name that is declared outside the
// piece, with the short names in it left out. It is empty if there is no one definition.
func (p *Piece) fingerprint(name Name) string {
	const longestDefinition = 64 << 10
	if !p.borrows(name) {
		return ""
	}
	d, ok := name.declared.Definition()
	if !ok || !d.TopLevel || !d.Value.Found() || d.Value.IsModule() || d.Value.End-d.Value.Start > longestDefinition {
		return ""
	}
	isMinified := func(word jsnav.Node) (jsnav.Definition, bool) { return jsnav.Definition{}, looksMinified(word.Code()) }
	shapes := []string{d.Key}
	for _, next := range lex(d.Value, p.mask, isMinified) {
		shapes = append(shapes, next.Shape)
	}
	return strings.Join(shapes, "\x00")
}
