package search

import (
	"bytes"
	"slices"
)

// Literals searches for many byte strings at once, each counted on its own.
type Literals struct {
	needles [][]byte
	filters []*filter
	// selfOverlapping marks the needles whose occurrences can overlap.
	selfOverlapping []bool
}

// NewLiterals prepares a search. An empty needle never matches.
func NewLiterals(needles [][]byte) *Literals {
	l := &Literals{needles: needles, selfOverlapping: make([]bool, len(needles))}
	for i, needle := range needles {
		l.selfOverlapping[i] = OverlapsItself(needle)
	}
	for byLength := shortestFirst(needles); len(byLength) > 0; {
		size := groupSize(needles, byLength)
		gramSize := gramSizeFor(len(needles[byLength[0]]), size)
		l.filters, byLength = append(l.filters, newFilter(needles, byLength[:size], gramSize)), byLength[size:]
	}
	return l
}

// newSpellings prepares a scan for the many spellings of one word, which a text holds no more often than one needle.
func newSpellings(needles [][]byte) *Literals {
	return &Literals{needles: needles, filters: []*filter{newFilter(needles, shortestFirst(needles), gramSizeFor(shortestOf(needles), 1))}}
}

// shortestFirst orders the indexes of the needles that are not empty.
func shortestFirst(needles [][]byte) (order []int) {
	for i, needle := range needles {
		if len(needle) > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(needles[a]) - len(needles[b]) })
	return order
}

// groupSize says how many of the needles, shortest first, share one filter. The
// shortest sets how little a filter looks at, which is too little for a crowd.
func groupSize(needles [][]byte, byLength []int) int {
	shortest, limit := len(needles[byLength[0]]), 12
	switch {
	case shortest < 5:
		limit = shortest + 1
	case shortest >= limit:
		return len(byLength)
	}
	size := slices.IndexFunc(byLength, func(i int) bool { return len(needles[i]) >= limit })
	if size < 0 || shortest >= 4 && len(byLength)-size <= fewNeedles {
		return len(byLength)
	}
	return size
}

// scan visits, in no order, the occurrences that belong to text[from:to]. Each
// belongs to exactly one of any ranges that tile the text.
func (l *Literals) scan(text []byte, from, to int, visit func(needle, start int)) {
	for _, f := range l.filters {
		f.scan(l.needles, text, from, to, visit)
	}
}

// Confirm decides whether an occurrence of a needle is part of a match, and returns that match's extent.
type Confirm func(text []byte, start int) (from, to int, ok bool)

// Search gives a result for each needle, with up to keep of its matches.
func (l *Literals) Search(corpus Corpus, keep int) []Result {
	return l.SearchConfirmed(corpus, keep, nil)
}

// SearchConfirmed is Search, except that a needle with an entry in confirms
// is only the anchor of a match. Such matches can overlap.
func (l *Literals) SearchConfirmed(corpus Corpus, keep int, confirms []Confirm) []Result {
	workers := share(corpus.around(l.needles).pieces(), batchSize, func(results *[]Result, batch []Match) {
		if *results == nil {
			*results = make([]Result, len(l.needles))
		}
		for _, piece := range batch {
			text := corpus.Texts[piece.Text]
			l.scan(text, piece.Start, piece.End, func(needle, start int) {
				result := &(*results)[needle]
				record := func(start int) {
					result.add(Match{Text: piece.Text, Start: start, End: start + len(l.needles[needle])}, keep)
				}
				switch {
				case confirms != nil && confirms[needle] != nil:
					if from, to, ok := confirms[needle](text, start); ok {
						result.add(Match{Text: piece.Text, Start: from, End: to}, keep)
					}
				case l.selfOverlapping[needle]:
					walkRun(text, l.needles[needle], start, record)
				default:
					record(start)
				}
			})
		}
		corpus.discard(batch)
	})
	results := make([]Result, len(l.needles))
	for _, worker := range workers {
		for i, result := range worker {
			results[i].Merge(result, keep)
		}
	}
	return results
}

// OverlapsItself reports whether a text ends as it begins, as "test" does.
func OverlapsItself(text []byte) bool {
	for shift := 1; shift < len(text); shift++ {
		if text[shift] == text[0] && bytes.HasPrefix(text, text[shift:]) {
			return true
		}
	}
	return false
}

// SearchAny is Search with the needles' results joined into one.
func (l *Literals) SearchAny(corpus Corpus, keep int) (all Result) {
	for _, result := range l.Search(corpus, keep) {
		all.Merge(result, keep)
	}
	return all
}

// walkRun counts a run of overlapping occurrences from its first, and ignores
// the others, so that the count does not depend on where the text was cut.
func walkRun(text, needle []byte, start int, record func(start int)) {
	n := len(needle)
	if bytes.Contains(text[max(start-n+1, 0):start+n-1], needle) {
		return
	}
	for free := start; ; {
		if start >= free {
			record(start)
			free = start + n
		}
		next := bytes.Index(text[start+1:min(start+2*n-1, len(text))], needle)
		if next < 0 {
			return
		}
		start += 1 + next
	}
}

// Occurrence is a place where a needle stands.
type Occurrence struct{ Start, Needle int32 }

// Occurrences lists every occurrence in one text, overlapping or not, in order.
func (l *Literals) Occurrences(text []byte) []Occurrence {
	all := slices.Concat(Visit(l, Corpus{Texts: [][]byte{text}}, func(found *[]Occurrence, needle, _, start int) {
		*found = append(*found, Occurrence{Start: int32(start), Needle: int32(needle)})
	})...)
	slices.SortFunc(all, func(a, b Occurrence) int { return int(a.Start - b.Start) })
	return all
}

// Visit calls visit for every occurrence, overlapping or not, in no order. Each
// worker has a state of its own, and the states are returned.
func Visit[State any](l *Literals, corpus Corpus, visit func(state *State, needle, text, start int)) []State {
	return share(corpus.around(l.needles).pieces(), batchSize, func(state *State, batch []Match) {
		for _, piece := range batch {
			l.scan(corpus.Texts[piece.Text], piece.Start, piece.End, func(needle, start int) { visit(state, needle, piece.Text, start) })
		}
	})
}
