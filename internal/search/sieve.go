package search

import (
	"slices"
)

// Sieve rules out, in one pass over a pool of strings, those that an expression cannot match.
type Sieve struct {
	// anchorsBefore counts the blocks with an anchor that lie before each block. It is nil if nothing is ruled out.
	anchorsBefore []int32
}

const sieveBlock = 64

// Sieve takes a pool whose strings are each UTF-8 or Latin-1.
func (r *Regex) Sieve(pool []byte) (Sieve, error) {
	if !r.plan.anchorsInLatin1() {
		return Sieve{}, nil
	}
	counts := make([]int32, len(pool)/sieveBlock+2)
	_, err := share(Corpus{Texts: [][]byte{pool}}.pieces(), batchSize, func(_ *struct{}, batch []Match) error {
		for _, piece := range batch {
			// A literal that starts before the piece reaches into it; the blocks before are another worker's.
			r.plan.anchors(pool, piece.Start, piece.End, func(at int) { counts[max(at, piece.Start)/sieveBlock+1] = 1 })
		}
		return nil
	})
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
	return Sieve{counts}, err
}

// MayMatch is false only if the string pool[start:end] holds no match.
func (s Sieve) MayMatch(start, end int) bool {
	return s.anchorsBefore == nil || s.anchorsBefore[start/sieveBlock] != s.anchorsBefore[end/sieveBlock+1]
}

// anchorsInLatin1 reports whether every match has an anchor in Latin-1 text, as it has in UTF-8.
func (p *plan) anchorsInLatin1() bool {
	if p.literals == nil {
		return p.classes.length > 0
	}
	// In UTF-8, these two bytes lead the characters that Latin-1 spells otherwise.
	return !slices.ContainsFunc(p.literals.needles, func(needle []byte) bool {
		return slices.Contains(needle, 0xC2) || slices.Contains(needle, 0xC3)
	})
}
