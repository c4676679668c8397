package query

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"ccassay/finders"
	"ccassay/internal/search"
)

// Inquiry is Find for the decoded texts of many builds, which have most of them in common. Each
// text is read once, under a number, and a build is then answered from the numbers of its texts.
// It sees no code, so it shows a pattern to be absent only where that cannot be code.
type Inquiry struct {
	patterns []Pattern
	seeds    *seeds
	// literals finds the readings and the signs of all the patterns, and uses says which each is.
	literals *search.Literals
	uses     []literalUse
	needles  [][]byte
	started  time.Time

	mutex sync.Mutex
	clues []clues
}

// literalUse has a sign of isReading for a literal that is the pattern itself.
type literalUse struct{ pattern, sign int }

const isReading = -1

// clues is what the texts showed of one pattern.
type clues struct {
	holders []uint32
	// signs has the texts that show each of the doubt's.
	signs  [][]uint32
	pieces []numberedPiece
	// stopped says why an expression was not tried on every text.
	stopped finders.Unknown
	doubt   doubt
}

type numberedPiece struct {
	piece
	text uint32
}

// NewInquiry prepares to look for patterns. The deadline of the expressions among them starts now.
func NewInquiry(patterns []Pattern) *Inquiry {
	q := &Inquiry{patterns: patterns, clues: make([]clues, len(patterns)), started: time.Now()}
	phrases, needsAll := make([]string, len(patterns)), false
	var literals, anchors [][]byte
	for i, pattern := range patterns {
		phrases[i], q.clues[i].doubt = pattern.phrase(), pattern.doubt()
		for _, reading := range pattern.Readings() {
			literals, q.uses = append(literals, []byte(reading)), append(q.uses, literalUse{i, isReading})
		}
		q.clues[i].signs = make([][]uint32, len(q.clues[i].doubt.signs))
		for s, spellings := range q.clues[i].doubt.signs {
			literals, q.uses = append(literals, spellings...), append(q.uses, slices.Repeat([]literalUse{{i, s}}, len(spellings))...)
		}
		if pattern.IsRegex {
			anchors, needsAll = append(anchors, pattern.regex.Anchors()...), needsAll || pattern.regex.Anchors() == nil
		}
	}
	q.seeds, q.literals = newSeeds(phrases), search.NewLiterals(literals)
	if !needsAll {
		q.needles = slices.Concat(literals, anchors)
	}
	return q
}

// ShortestPiece is the fewest bytes in a row that a piece has in common with its phrase.
const ShortestPiece = seedLength

// Sought says which texts are worth reading: those that hold one of the needles, and those with a piece
// of one of the phrases, which holds one of the seeds. With no needles, any text is.
func (q *Inquiry) Sought() (needles [][]byte, phrases, seeds []string) {
	if q.needles == nil {
		return nil, nil, nil
	}
	return q.needles, q.seeds.phrases, q.seeds.texts
}

// Read takes in texts that builds hold on one basis, and keeps no reference to them. In source, a text is the value of a
// literal with a Slot for each of its slots. With no basis they are names, of which no phrase is put together.
// It is safe for concurrent use.
func (q *Inquiry) Read(basis Basis, texts [][]byte, numbers []uint32) {
	type hit struct{ use, text int }
	hits := slices.Concat(search.Visit(q.literals, search.Corpus{Texts: texts}, func(hits *[]hit, use, text, _ int) {
		if len(*hits) == 0 || (*hits)[len(*hits)-1] != (hit{use, text}) {
			*hits = append(*hits, hit{use, text})
		}
	})...)
	pieces := q.piecesIn(basis, texts)
	for i, pattern := range q.patterns {
		if pattern.IsRegex {
			q.readWithRegex(i, texts, numbers)
		}
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for _, found := range hits {
		use := q.uses[found.use]
		if c := &q.clues[use.pattern]; use.sign != isReading {
			c.signs[use.sign] = append(c.signs[use.sign], numbers[found.text])
		} else {
			c.holders = append(c.holders, numbers[found.text])
		}
	}
	for _, found := range pieces {
		c, number := &q.clues[found.phrase], numbers[found.in.Offset]
		found.in = Match{}
		c.pieces = append(c.pieces, numberedPiece{found, number})
	}
}

func (q *Inquiry) readWithRegex(pattern int, texts [][]byte, numbers []uint32) {
	matcher := q.patterns[pattern].regex.Matcher(q.started)
	var holders []uint32
	var stopped finders.Unknown
	for i := 0; i < len(texts) && stopped == ""; i++ {
		var first search.Match
		first, stopped = matcher.First(texts[i])
		if first.End > 0 {
			holders = append(holders, numbers[i])
		}
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	c := &q.clues[pattern]
	c.holders, c.stopped = append(c.holders, holders...), cmp.Or(c.stopped, stopped)
}

// piecesIn gives each piece the index of its text for an offset.
func (q *Inquiry) piecesIn(basis Basis, texts [][]byte) []piece {
	switch {
	case basis == "" || len(q.seeds.texts) == 0:
		return nil
	case basis != BasisStrings:
		return q.seeds.inTexts(haystack{search.Corpus{Texts: texts}, basis, func(text, _ int) finders.Location { return finders.Location{Offset: text} }})
	}
	list := finders.StringList{Pool: slices.Concat(texts...)}
	var start uint32
	for _, text := range texts {
		list.Spans = append(list.Spans, finders.Span{Start: start, End: start + uint32(len(text))})
		start += uint32(len(text))
	}
	return q.seeds.inTables(&finders.Tables{Lists: []finders.StringList{list}})
}

// Holders returns the texts that match a pattern, in no order and with some repeats.
func (q *Inquiry) Holders(pattern int) []uint32 { return q.clues[pattern].holders }

// Hints returns the texts that can keep a pattern from being absent, likewise.
func (q *Inquiry) Hints(pattern int) []uint32 {
	hints := slices.Concat(q.clues[pattern].signs...)
	for _, found := range q.clues[pattern].pieces {
		hints = append(hints, found.text)
	}
	return hints
}

// Doubt says why a build that has none of a pattern's holders could have the pattern all the same, given which of its hints it has.
func (q *Inquiry) Doubt(pattern int, has func(text uint32) bool) finders.Unknown {
	c := &q.clues[pattern]
	var pieces []piece
	for _, found := range c.pieces {
		if has(found.text) {
			pieces = append(pieces, found.piece)
		}
	}
	slices.SortFunc(pieces, comparePieces)
	switch {
	case c.stopped != "":
		return c.stopped
	case bestCover(q.seeds.phrases[pattern], pieces) != nil:
		return InPieces
	case slices.ContainsFunc(c.signs, func(texts []uint32) bool { return !slices.ContainsFunc(texts, has) }):
		return ""
	}
	return c.doubt.reason
}

// Locate returns the first match in a decoded text.
func (p Pattern) Locate(text []byte) (Match, bool) {
	found := haystack{search.Corpus{Texts: [][]byte{text}}, BasisAssets, func(_, offset int) finders.Location { return finders.Location{Offset: offset} }}.search([]Pattern{p}, 1)[0]
	if !found.Found() {
		return Match{}, false
	}
	return found.First[0], true
}
