// Package search finds many literals, or one regular expression, in large texts, on every processor.
package search

import (
	"cmp"
	"runtime"
	"slices"
	"sync/atomic"

	"ccassay/internal/parallel"
)

// Corpus is what is searched. No match spans two texts.
type Corpus struct {
	Texts [][]byte
	// Discard, if set, is called with each large part that the search has finished with.
	Discard func([]byte)
	// Digest, if set, is that of Texts.
	Digest *Digest
	// only, unless it is nil, is the pieces that are worth reading.
	only []Match
}

// Match is the bytes from Start up to End of one of a corpus's texts.
type Match struct{ Text, Start, End int }

// Result counts matches that do not overlap each other, as grep -o does.
type Result struct {
	Count int
	// Matches is the first few, in order.
	Matches []Match
}

// KeepAll asks for every match.
const KeepAll = int(^uint(0) >> 1)

func (r *Result) add(match Match, keep int) {
	r.Count++
	if len(r.Matches) < keep {
		r.Matches = append(r.Matches, match)
	}
}

// Merge takes in the matches of another search of the same corpus.
func (r *Result) Merge(other Result, keep int) {
	r.Count += other.Count
	r.Matches = append(r.Matches, other.Matches...)
	slices.SortFunc(r.Matches, compareMatches)
	r.Matches = r.Matches[:min(keep, len(r.Matches))]
}

func compareMatches(a, b Match) int { return cmp.Or(a.Text-b.Text, a.Start-b.Start) }

const (
	// A piece stays in the processor's cache while each filter passes over it.
	pieceSize = 256 << 10
	// A batch is one worker's turn: long, so that workers fault on different page tables.
	batchSize = 2 << 20
)

// pieces cuts the texts for the workers.
func (c Corpus) pieces() []Match {
	if c.only != nil {
		return c.only
	}
	pieces := make([]Match, 0, len(c.Texts))
	for i, text := range c.Texts {
		for start := 0; start < len(text); start += pieceSize {
			pieces = append(pieces, c.piece(i, start))
		}
	}
	return pieces
}

func (c Corpus) piece(text, start int) Match {
	return Match{Text: text, Start: start, End: min(start+pieceSize, len(c.Texts[text]))}
}

// share hands the parts out in batches of about size bytes. Each worker gets
// its own state, and meets its parts in order.
func share[State any](parts []Match, size int, work func(state *State, batch []Match)) []State {
	var batches [][]Match
	start, bytes := 0, 0
	for i, part := range parts {
		bytes += part.End - part.Start
		if bytes >= size || i == len(parts)-1 {
			batches, start, bytes = append(batches, parts[start:i+1]), i+1, 0
		}
	}
	states := make([]State, min(runtime.GOMAXPROCS(0), len(batches)))
	var next atomic.Int64
	parallel.Each(len(states), func(worker int) {
		for i := int(next.Add(1)) - 1; i < len(batches); i = int(next.Add(1)) - 1 {
			work(&states[worker], batches[i])
		}
	})
	return states
}

// discard gives back each run of pieces of one text in a single call.
func (c Corpus) discard(batch []Match) {
	if c.Discard == nil {
		return
	}
	start := batch[0].Start
	for i, piece := range batch {
		if i+1 < len(batch) && batch[i+1].Text == piece.Text {
			continue
		}
		if piece.End-start >= pieceSize {
			c.Discard(c.Texts[piece.Text][start:piece.End])
		}
		start = 0
	}
}
