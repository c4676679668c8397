package index

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"unicode/utf8"
)

// A phrase can be put together from fragments, each of which is bounded in its own text by an edge: the
// text's end, a quote, a backslash, or a brace such as a slot's. Short parts of a sentence are in nearly every block,
// but seldom next to an edge, so a table also has rows for the bytes that follow and precede each edge.

// ShortestFragment is the fewest bytes in a row that a fragment must have in common with its phrase.
const ShortestFragment = 9

func isEdge(text []byte, at int) bool {
	switch text[at] {
	case '"', '\'', '`', '\\', '{', '}':
		return true
	}
	return text[at] == '$' && at+1 < len(text) && text[at+1] == '{'
}

// runsOf yields the start and end of each run of bytes that is long enough for a fragment, and is not divided.
func runsOf(text []byte, divides func(text []byte, at int) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for at := 0; at <= len(text); at++ {
			if at < len(text) && !divides(text, at) {
				continue
			}
			if at-start >= ShortestFragment && !yield(start, at) {
				return
			}
			start = at + 1
		}
	}
}

// edgeRows is the rows of the bytes beside one edge. They are several, so that few blocks have them all by chance.
type edgeRows [64 / rowBits]int

// rowsBeside hashes ShortestFragment bytes, with another multiplier for each side of an edge.
func rowsBeside(text []byte, multiplier uint64) (numbers edgeRows) {
	high, low := bits.Mul64(binary.LittleEndian.Uint64(text), multiplier)
	high, low = bits.Mul64(high^low^uint64(text[ShortestFragment-1]), multiplier)
	for i := range numbers {
		numbers[i] = int((high ^ low) >> (i * rowBits) % rows)
	}
	return numbers
}

func openingRows(text []byte, start int) edgeRows {
	return rowsBeside(text[start:], 0xC2B2AE3D27D4EB4F)
}

func closingRows(text []byte, end int) edgeRows {
	return rowsBeside(text[end-ShortestFragment:], 0x165667B19E3779F9)
}

// mayBeEscaped reports the bytes of a phrase that a text can spell as an escape, whose end is no edge.
func mayBeEscaped(b byte) bool { return b < ' ' || b >= utf8.RuneSelf-1 }

// selectFragments adds the blocks that can hold a fragment of the phrase.
func (s *selection) selectFragments(phrase []byte) {
	isFree := func(at int) bool { return at < 0 || at == len(phrase) || mayBeEscaped(phrase[at]) }
	for first, last := range runsOf(phrase, func(text []byte, at int) bool { return isEdge(text, at) || mayBeEscaped(text[at]) }) {
		// Each step takes the blocks that have a fragment up to end, from those that had one a byte shorter and those in which one begins.
		var reaching blockSet
		for end := first + ShortestFragment; end <= last; end++ {
			start, beginning := end-ShortestFragment, s.unselected()
			if start > first || !isFree(start-1) {
				s.narrowToEdge(&beginning, openingRows(phrase, start))
			}
			s.narrowToGrams(&beginning, phrase[start:end])
			s.narrowToGrams(&reaching, phrase[end-gramSize:end])
			reaching.add(beginning)
			ending := reaching
			if end < last || !isFree(end) {
				s.narrowToEdge(&ending, closingRows(phrase, end))
			}
			s.selected.add(ending)
		}
	}
}
