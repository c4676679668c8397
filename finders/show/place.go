package show

import (
	"bytes"
	"unicode/utf8"

	"ccassay/finders"
	"ccassay/internal/js/jsdiff"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// PlaceKind says how much of a release a place is.
type PlaceKind string

// The kinds of place.
const (
	PlaceFunction PlaceKind = "function" // a whole function
	PlaceCode     PlaceKind = "code"     // code outside any function, or part of one that is too long
	PlaceText     PlaceKind = "text"     // a comment, or part of a literal or an asset
	PlaceString   PlaceKind = "string"   // an entry of a build without source that no function is seen to use
	PlaceUses     PlaceKind = "uses"     // the list of what a compiled function uses
)

// Place is what surrounds one or more matches. It points into the release's bytes.
type Place struct {
	Kind PlaceKind
	finders.Location
	// Name is that of the function or definition, if it has one.
	Name string
	// Text is the place as the release has it.
	Text []byte
	// hits are offsets in Text.
	hits []int
	// whole is the size of the function or text of which the place is only a part, or else zero.
	whole int
	// code is set for a function and for code.
	code jsnav.Node
}

// extent says how much to take around a match.
type extent struct {
	// Size is the most bytes of a place.
	Size int
	// Neighbours adds the statements around a match in a function that is too long.
	Neighbours bool
	// Compares leaves out of a compiled function's list what differs in every build.
	Compares bool
}

// statement is the index of one outermost statement. Listing the functions of a whole bundle would double the time of show.
type statement struct {
	jsindex.Range
	index *jsindex.Index
}

// functionAround returns the function with a block that holds a match: an arrow
// without one says little apart from the code that it is passed to. It reuses or replaces last.
func (e extent) functionAround(match jsnav.Node, core jsindex.Range, last *statement) (code jsnav.Node, name string) {
	// A bundle is one big function, whose statements have nothing to do with each other.
	const bundleSize = 1 << 20
	m := match.Module
	if !last.Contains(match.Start) {
		wide := extent{Size: max(e.Size, bundleSize)}
		last.Range = wide.item(m.At(wide.outermost(m, core)), match.End).Range
		last.index, _ = jsindex.New(m.Text(last.Range)) // what cannot be read alone is shown as code
	}
	if last.index == nil {
		return jsnav.Node{}, ""
	}
	f, ok := last.index.FunctionAt(match.Start - last.Start)
	for ok && (last.Start+int(f.End) < match.End || !bytes.HasPrefix(last.index.Source[f.Body:], []byte("{"))) {
		f, ok = last.index.Outer(f)
	}
	if !ok {
		return jsnav.Node{}, ""
	}
	if token, named := last.index.Name(f); named {
		name = token.Text
	}
	return m.Node(last.Start+int(f.Start), last.Start+int(f.End)), name
}

// placeAround returns the function that holds a match, or else as much code as belongs together.
func (e extent) placeAround(match jsnav.Node, last *statement) Place {
	m := match.Module
	core := jsindex.Range{Start: match.Start, End: match.Start}
	if literal, ok := m.LiteralAt(match.Start); ok {
		core = literal.Range()
	} else if !m.InCode(match.Start) {
		return textPlace(m.Name, m.Source, lineAround(m.Source, match.Start), match.Start, e.Size)
	}
	if core.End-core.Start > e.Size {
		return textPlace(m.Name, m.Source, core, match.Start, e.Size)
	}
	f, name := e.functionAround(match, core, last)
	if f.Found() && f.End-f.Start <= e.Size {
		place := codePlace(PlaceFunction, f)
		place.Name = name
		return place
	}
	code := e.item(m.At(e.outermost(m, core)), match.End)
	if f.Found() && e.Neighbours {
		code = e.withNeighbours(code)
	}
	if !code.Contains(match.Start) { // on white space, or on a bracket of a pair that is too long
		const glimpse = 400
		return textPlace(m.Name, m.Source, jsindex.Range{Start: match.Start, End: min(match.Start+glimpse, len(m.Source))}, match.Start, e.Size)
	}
	place := codePlace(PlaceCode, code)
	place.whole = f.End - f.Start
	return place
}

func codePlace(kind PlaceKind, code jsnav.Node) Place {
	return Place{Kind: kind, Location: code.Location(), Text: code.Bytes(), code: code}
}

// textPlace takes at most size bytes of a part of text, around an offset.
func textPlace(module string, text []byte, part jsindex.Range, at, size int) Place {
	start := max(part.Start, min(at-size/2, part.End-size))
	end := max(min(part.End, start+size), at+1)
	for start < at && !utf8.RuneStart(text[start]) {
		start++
	}
	for end < part.End && !utf8.RuneStart(text[end]) {
		end++
	}
	place := Place{Kind: PlaceText, Location: finders.Location{Module: module, Offset: start}, Text: text[start:end]}
	if end-start < part.End-part.Start {
		place.whole = part.End - part.Start
	}
	return place
}

func lineAround(text []byte, at int) jsindex.Range {
	line := jsindex.Range{Start: bytes.LastIndexByte(text[:at], '\n') + 1, End: len(text)}
	if length := bytes.IndexByte(text[at+1:], '\n'); length >= 0 {
		line.End = at + 1 + length
	}
	return line
}

// outermost widens a range to the largest brackets or template around it that are small enough.
func (e extent) outermost(m *jsnav.Module, core jsindex.Range) jsindex.Range {
	for {
		pair, ok := m.Enclosing(core.Start)
		if !ok {
			return core
		}
		wider := pair.Range()
		if template, isSlot := m.LiteralAt(wider.Start); isSlot {
			wider = template.Range()
		}
		if wider.End-wider.Start > e.Size {
			start := max(core.Start, m.Inside(pair).Start)
			return jsindex.Range{Start: start, End: max(start, core.End)}
		}
		core = wider
	}
}

// separates reports whether one statement, member or argument ends between two tokens.
func separates(before, after jsindex.Token) bool {
	if before.Text == "}" && after.Kind() == jsindex.Word {
		return after.Text != "else" && after.Text != "catch" && after.Text != "finally" && after.Text != "from"
	}
	return before.Text == ";" || before.Text == ","
}

// item widens code to the statement, member or argument that it is in, and on to an offset.
func (e extent) item(code jsnav.Node, through int) jsnav.Node {
	m := code.Module
	for {
		before := m.StepBack(code.Start)
		if before.Kind() == jsindex.None || before.Kind() == jsindex.Open || code.End-before.Start > e.Size || separates(before, m.Next(code.Start)) {
			break
		}
		code.Start = before.Start
	}
	for {
		after := m.Step(code.End)
		if after.Kind() == jsindex.None || after.Kind() == jsindex.Close || after.End-code.Start > e.Size && code.Found() {
			return code
		}
		if code.End >= through && code.Found() && (after.Text == "," || after.Text == ";" || separates(m.Previous(code.End), after)) {
			return code
		}
		if after.End-after.Start > e.Size {
			return code
		}
		code.End = after.End
	}
}

// withNeighbours adds whole items on both sides, up to a quarter of the size on each.
func (e extent) withNeighbours(code jsnav.Node) jsnav.Node {
	m, wider := code.Module, code
	spare := min(e.Size/4, (e.Size-(code.End-code.Start))/2)
	for token := m.StepBack(code.Start); token.Kind() != jsindex.None && token.Kind() != jsindex.Open && code.Start-token.Start <= spare; {
		before := m.StepBack(token.Start)
		if before.Kind() == jsindex.Open || separates(before, m.Next(token.Start)) {
			wider.Start = token.Start
		}
		token = before
	}
	for token := m.Step(code.End); token.Kind() != jsindex.None && token.Kind() != jsindex.Close && token.End-code.End <= spare; {
		after := m.Step(token.End)
		if after.Kind() == jsindex.Close || separates(m.Previous(token.End), after) {
			wider.End = token.End
		}
		token = after
	}
	return wider
}

// definition returns the place that declares a name, unless that is a label, a private member or a chunk.
func (e extent) definition(name jsdiff.Name) (Place, bool) {
	d, ok := name.Definition()
	if !ok {
		return Place{}, false
	}
	// A lazy initialiser assigns far from the declaration, and it is the value that says something.
	at := d.Name
	if d.Value.Found() && !d.Value.IsModule() && d.Kind != jsnav.Imported {
		at = d.Value
	}
	at.End = at.Start + 1
	place := e.placeAround(at, new(statement))
	if d.TopLevel && d.Kind == jsnav.Variable && at.Start != d.Name.Start && d.Value.End-d.Value.Start <= e.Size {
		place = codePlace(PlaceCode, e.item(d.Value, d.Value.End))
	}
	place.Name, place.hits = d.Name.Code(), []int{max(at.Start-place.Offset, 0)}
	return place, true
}

// piece splits the place into what is compared.
func (p Place) piece() *jsdiff.Piece {
	if !p.code.Found() {
		return jsdiff.Text(p.Text)
	}
	return jsdiff.Code(p.code, p.Kind == PlaceFunction, nil)
}
