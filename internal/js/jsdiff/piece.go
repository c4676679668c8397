// Package jsdiff compares two pieces of minified JavaScript, such as the same
// function in two builds, so that names which a minifier chose anew are no change.
package jsdiff

import (
	"slices"
	"strings"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// Piece is code or text, split into what is compared.
type Piece struct {
	text []byte
	// code is not set for text.
	code       jsnav.Node
	isFunction bool
	lexemes    []lexeme
	shapes     []string
}

// Code splits code into tokens. In a whole function, a name that is declared inside is never paired with one from outside.
func Code(code jsnav.Node, isFunction bool) *Piece {
	return newPiece(code.Bytes(), code, isFunction, lex(code, func(word jsnav.Node) (jsnav.Node, bool) {
		d, ok := word.Definition()
		return d.Name, ok
	}))
}

// Text splits text into lines.
func Text(text []byte) *Piece {
	var lines []lexeme
	end := 0
	for line := range strings.Lines(string(text)) {
		lines = append(lines, lexeme{Range: jsindex.Range{Start: end, End: end + len(line)}, Shape: line})
		end += len(line)
	}
	return newPiece(text, jsnav.Node{}, false, lines)
}

func newPiece(text []byte, code jsnav.Node, isFunction bool, lexemes []lexeme) *Piece {
	p := &Piece{text: text, code: code, isFunction: isFunction, lexemes: lexemes, shapes: make([]string, len(lexemes))}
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
	const longestDefinition, longestMinified = 64 << 10, 4
	if !p.borrows(name) {
		return ""
	}
	d, ok := name.declared.Definition()
	if !ok || !d.TopLevel || !d.Value.Found() || d.Value.IsModule() || d.Value.End-d.Value.Start > longestDefinition {
		return ""
	}
	isMinified := func(word jsnav.Node) (jsnav.Node, bool) {
		return jsnav.Node{}, word.End-word.Start <= longestMinified && !slices.Contains([]string{"Map", "Set", "URL", "NaN", "Bun", "Date", "JSON", "Math"}, word.Code())
	}
	shapes := []string{d.Key}
	for _, next := range lex(d.Value, isMinified) {
		shapes = append(shapes, next.Shape)
	}
	return strings.Join(shapes, "\x00")
}
