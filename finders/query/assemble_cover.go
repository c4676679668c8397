package query

import (
	"slices"
	"strings"
	"unicode"
)

// These are set by the phrases that releases really send, against the same phrases with their words shuffled.
const (
	// longestGap is the most words in a row that may be left to values known only at run time, or a third of a long phrase.
	longestGap = 4
	// pieceCost is taken from each piece's bytes, since short ones fit by chance. One with no open edge pays it twice.
	pieceCost = 4
	// leastCovered is the share of the phrase that the pieces must be worth.
	leastCovered = 0.3
)

func (p piece) worth() int {
	if p.openStart || p.openEnd {
		return p.end - p.start - pieceCost
	}
	return p.end - p.start - 2*pieceCost
}

// bestCover picks the pieces, sorted by start, that cover most of a phrase. It returns none if they leave too much.
func bestCover(phrase string, pieces []piece) []piece {
	pieces = mergeEqual(pieces)
	mostWords := max(longestGap, len(strings.Fields(phrase))/3)
	joins := func(a, b piece) bool {
		if a.end > b.start {
			return false
		}
		gap := phrase[a.end:b.start]
		return !strings.ContainsFunc(gap, unicode.IsLetter) || (a.openEnd || b.openStart) && len(strings.Fields(gap)) <= mostWords
	}
	before, after := piece{openEnd: true}, piece{start: len(phrase), openStart: true}
	// covered is the best score of a chain that ends in each piece, and 0 if none reaches it.
	covered, previous, last := make([]int, len(pieces)), make([]int, len(pieces)), -1
	for i, p := range pieces {
		previous[i] = -1
		if joins(before, p) {
			covered[i] = p.worth()
		}
		for j, earlier := range pieces[:i] {
			if total := covered[j] + p.worth(); covered[j] > 0 && total > covered[i] && joins(earlier, p) {
				covered[i], previous[i] = total, j
			}
		}
		if joins(p, after) && (last < 0 || covered[i] > covered[last]) {
			last = i
		}
	}
	if last < 0 || float64(covered[last]) < leastCovered*float64(len(phrase)) {
		return nil
	}
	var cover []piece
	for i := last; i >= 0; i = previous[i] {
		cover = append(cover, pieces[i])
	}
	slices.Reverse(cover)
	return cover
}

// mergeEqual keeps one of the pieces that cover the same part, and prefers one with open edges.
func mergeEqual(pieces []piece) []piece {
	var merged []piece
	for _, p := range pieces {
		last := len(merged) - 1
		switch {
		case last < 0 || merged[last].start != p.start || merged[last].end != p.end:
			merged = append(merged, p)
		case p.openStart && !merged[last].openStart, p.openEnd && !merged[last].openEnd:
			merged[last] = p
		}
	}
	return merged
}
