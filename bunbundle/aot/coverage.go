package aot

import (
	"math/bits"

	"ccassay/finders"
)

const (
	// mostOverlap is how many times the size of their section the strings may add up to.
	mostOverlap = 8
	// smallAllowance is added to each limit that is a multiple of a size, for the sake of small programs.
	smallAllowance = 64 << 10
)

// checkCoverage is the self-check: text that no string covers means that the
// image has a list which this reader does not know.
func checkCoverage(text []byte, lists []finders.StringList) error {
	// Real strings overlap little, and a bound keeps every later pass linear.
	budget := mostOverlap*len(text) + smallAllowance
	covered := make([]uint64, len(text)/64+2)
	// Always writing two words spares a branch that cannot be predicted.
	cover := func(at uint32, run uint64) {
		covered[at/64] |= run << (at % 64)
		covered[at/64+1] |= run >> 1 >> (63 - at%64)
	}
	for _, list := range lists {
		for _, span := range list.Spans {
			budget -= int(span.End - span.Start)
			if budget < 0 {
				return imageError("its strings overlap far more than a real build's")
			}
			at := span.Start
			for ; span.End-at >= 64; at += 64 {
				cover(at, ^uint64(0))
			}
			cover(at, 1<<((span.End-at)%64)-1)
		}
	}
	uncovered := 0
	for i, word := range covered {
		for gaps := ^word; gaps != 0; gaps &= gaps - 1 {
			at := 64*i + bits.TrailingZeros64(gaps)
			if at < len(text) && text[at] != 0 {
				uncovered++
			}
		}
	}
	if uncovered > 0 {
		return imageError("the self-check failed: %d bytes of text belong to no string", uncovered)
	}
	return nil
}
