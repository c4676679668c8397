package search

import "slices"

// fewExpressions each take their own pass over a text, which is as quick as sharing one.
const fewExpressions = 3

// Anchors returns, for each of many expressions, the literals around which alone it can match. An element is
// nil where that expression needs a pass of its own, as all do if they are few. An element of regexes can be nil.
func Anchors(regexes []*Regex) [][][]byte {
	anchors, sharing := make([][][]byte, len(regexes)), 0
	for i, r := range regexes {
		if r != nil && shortestOf(r.required) >= shortestUsefulLiteral {
			anchors[i], sharing = r.required, sharing+1
		}
	}
	if sharing <= fewExpressions {
		clear(anchors)
	}
	return anchors
}

// Narrow returns a corpus for each expression, in which a search for it, or for the literals that
// it requires, finds the same but reads only the parts that hold those. It takes one pass for them all.
func (c Corpus) Narrow(regexes []*Regex) []Corpus {
	narrowed := slices.Repeat([]Corpus{c}, len(regexes))
	var needles [][]byte
	var owners []int
	for i, anchors := range Anchors(regexes) {
		for _, anchor := range anchors {
			needles, owners, narrowed[i].only = append(needles, anchor), append(owners, i), []Match{}
		}
	}
	if needles == nil {
		return narrowed
	}
	workers := Visit(NewLiterals(needles), c, func(pieces *[][]Match, needle, text, start int) {
		if *pieces == nil {
			*pieces = make([][]Match, len(regexes))
		}
		own := &(*pieces)[owners[needle]]
		// An occurrence that lies across two pieces can belong to either.
		for at := start - start%pieceSize; at < start+len(needles[needle]); at += pieceSize {
			if piece := c.piece(text, at); len(*own) == 0 || (*own)[len(*own)-1] != piece {
				*own = append(*own, piece)
			}
		}
	})
	for _, pieces := range workers {
		for i, own := range pieces {
			narrowed[i].only = append(narrowed[i].only, own...)
		}
	}
	for i := range narrowed {
		slices.SortFunc(narrowed[i].only, compareMatches)
		narrowed[i].only = slices.Compact(narrowed[i].only)
	}
	return narrowed
}
