package search

import "ccassay/finders"

// Sieve rules out, in one pass over a pool of strings, those that an expression cannot match.
type Sieve struct {
	// anchorsBefore counts the blocks with an anchor that lie before each block. It is nil if nothing is ruled out.
	anchorsBefore []int32
	// readsUTF16 is false for a run of classes, which takes a character to be a byte.
	readsUTF16 bool
}

const sieveBlock = 128

// Sieve takes a pool whose strings can each have another encoding.
func (r *Regex) Sieve(pool []byte) Sieve {
	p := r.plan
	if p.literals != nil {
		var stored [][]byte
		for _, needle := range p.literals.needles {
			stored = append(stored, finders.StoredSpellings(string(needle))...)
		}
		p.literals = newSpellings(stored)
	} else if p.classes.length == 0 {
		return Sieve{}
	}
	counts := make([]int32, len(pool)/sieveBlock+2)
	share(Corpus{Texts: [][]byte{pool}}.pieces(), batchSize, func(_ *struct{}, batch []Match) {
		for _, piece := range batch {
			// A literal that starts before the piece reaches into it; the blocks before are another worker's.
			p.anchors(pool, piece.Start, piece.End, func(at int) { counts[max(at, piece.Start)/sieveBlock+1] = 1 })
		}
	})
	total := int32(0)
	for i, count := range counts {
		total += count
		counts[i] = total
	}
	return Sieve{counts, p.literals != nil}
}

// MayMatch is false only if the string holds no match.
func (s *Sieve) MayMatch(span finders.Span) bool {
	return s.anchorsBefore == nil || span.Encoding == finders.UTF16 && !s.readsUTF16 ||
		s.anchorsBefore[span.Start/sieveBlock] != s.anchorsBefore[span.End/sieveBlock+1]
}
