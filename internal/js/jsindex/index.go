// Package jsindex finds the literals, brackets and functions of JavaScript
// source in one pass, without parsing it, and reads tokens around any offset.
package jsindex

import (
	"sort"
	"sync"
)

// Index describes one source text. It is safe for concurrent use.
type Index struct {
	Source []byte
	// Literals is in order of Start. Those in a template's slots follow the template.
	Literals []Literal
	// Brackets is in order of Open.
	Brackets []Bracket

	comments  []Literal
	arrows    []int32 // where each => starts
	pages     []int32 // how many pairs open before each page of the source
	functions func() []Function
}

// pageBits makes a page hold about eight pairs.
const pageBits = 7

// Range is the bytes from Start up to End.
type Range struct{ Start, End int }

// Empty reports whether the range holds no bytes.
func (r Range) Empty() bool { return r.End <= r.Start }

// Contains reports whether the byte at offset is in the range.
func (r Range) Contains(offset int) bool { return r.Start <= offset && offset < r.End }

// Literal is a string, template or regular expression, with its delimiters and flags.
type Literal struct {
	Start, End int32
	Kind       Kind
}

// Range returns the literal's extent.
func (l Literal) Range() Range { return Range{int(l.Start), int(l.End)} }

// Bracket is a pair of (), [] or {}, or a template's slot, which opens at its $.
type Bracket struct {
	// Open and Close are the offsets of the two characters.
	Open, Close int32
	// Parent indexes Brackets, and is -1 at the top level.
	Parent int32
}

// Range returns the pair's extent, with both brackets.
func (b Bracket) Range() Range { return Range{int(b.Open), int(b.Close) + 1} }

// New indexes source, which it keeps and never writes to. It fails if a literal
// does not end, the brackets do not balance, or the code nests deeper than MaxNesting.
func New(source []byte) (*Index, error) {
	x := &Index{Source: source}
	if err := x.skim(); err != nil {
		return nil, err
	}
	x.pages = make([]int32, len(source)>>pageBits+2)
	for _, pair := range x.Brackets {
		x.pages[pair.Open>>pageBits+1]++
	}
	for page := 1; page < len(x.pages); page++ {
		x.pages[page] += x.pages[page-1]
	}
	x.functions = sync.OnceValue(x.findFunctions)
	return x, nil
}

// Comments returns the extent of each comment, in order.
func (x *Index) Comments() []Literal { return x.comments }

// Text returns the source of a range, without copying it.
func (x *Index) Text(r Range) []byte { return x.Source[r.Start:r.End] }

// Inside returns the range between a pair's brackets.
func (x *Index) Inside(b Bracket) Range {
	if x.Source[b.Open] == '$' {
		return Range{int(b.Open) + len("${"), int(b.Close)}
	}
	return Range{int(b.Open) + 1, int(b.Close)}
}

// bracketsBefore counts the pairs that open before offset.
func (x *Index) bracketsBefore(offset int) int {
	low, high := 0, len(x.Brackets)
	if page := offset >> pageBits; page >= 0 && page+1 < len(x.pages) {
		low, high = int(x.pages[page]), int(x.pages[page+1])
	}
	for low < high {
		if middle := int(uint(low+high) >> 1); int(x.Brackets[middle].Open) < offset {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// Enclosing returns the innermost pair that opens before offset and closes at or after it.
func (x *Index) Enclosing(offset int) (Bracket, bool) {
	for i := int32(x.bracketsBefore(offset)) - 1; i >= 0; i = x.Brackets[i].Parent {
		if int(x.Brackets[i].Close) >= offset {
			return x.Brackets[i], true
		}
	}
	return Bracket{}, false
}

// Pair returns the pair that opens or closes at offset.
func (x *Index) Pair(offset int) (Bracket, bool) {
	if i := x.bracketsBefore(offset); i < len(x.Brackets) && int(x.Brackets[i].Open) == offset {
		return x.Brackets[i], true
	}
	pair, ok := x.Enclosing(offset)
	return pair, ok && int(pair.Close) == offset
}

// LiteralsIn returns the literals that start in a range.
func (x *Index) LiteralsIn(r Range) []Literal {
	first := startingBefore(x.Literals, r.Start)
	return x.Literals[first:max(first, startingBefore(x.Literals, r.End))]
}

func startingBefore(literals []Literal, offset int) int {
	return sort.Search(len(literals), func(i int) bool { return int(literals[i].Start) >= offset })
}

// LiteralAt returns the literal whose own text holds offset. Code in a template's slot is in no literal.
func (x *Index) LiteralAt(offset int) (Literal, bool) {
	for i := startingBefore(x.Literals, offset+1) - 1; i >= 0; {
		literal := x.Literals[i]
		if offset < int(literal.End) {
			pair, nested := x.Enclosing(offset)
			return literal, literal.Kind != Template || !nested || pair.Open < literal.Start
		}
		// The offset can still be in a later part of a template that holds this literal.
		slot, ok := x.Enclosing(int(literal.Start))
		for ok && int(slot.Close) < offset && x.Source[slot.Open] != '$' {
			slot, ok = x.Enclosing(int(slot.Open))
		}
		if !ok || int(slot.Close) >= offset {
			break
		}
		for i >= 0 && x.Literals[i].End <= slot.Close {
			i--
		}
	}
	return Literal{}, false
}

// InCode reports whether offset is outside every literal and comment.
func (x *Index) InCode(offset int) bool {
	if i := startingBefore(x.comments, offset+1) - 1; i >= 0 && offset < int(x.comments[i].End) {
		return false
	}
	_, quoted := x.LiteralAt(offset)
	return !quoted
}
