package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	// Up to fewNeedles, false hits are too rare to be worth a longer gram.
	fewNeedles  = 16
	longestStep = 24
	wordSize    = 8
	// goldenRatio is the multiplier of Fibonacci hashing.
	goldenRatio = 0x9E3779B97F4A7C15
)

// filter is a sampled q-gram filter. It holds step consecutive grams of each
// needle, so a probe at every step-th byte of a text meets each occurrence once.
type filter struct {
	step int
	// multiplier hashes a word's first gramSize bytes: its low zeros shift the others out.
	multiplier uint64
	gramMask   uint64
	// marks is small enough to stay in cache, and rules out nearly every probe.
	marks     []uint8
	markShift uint
	// chains starts a list of entries for each hash; 0 ends a list.
	chains     []int32
	chainShift uint
	entries    []entry
}

type entry struct {
	gram                 uint64
	needle, offset, next int32
}

func gramSizeFor(shortest, needles int) int {
	switch {
	case needles > fewNeedles:
		return min(shortest, max(4, shortest/2), wordSize)
	case shortest <= 2:
		return shortest
	}
	return min(shortest/2+1, 4)
}

// newFilter takes the group's needles shortest first.
func newFilter(needles [][]byte, group []int, gramSize int) *filter {
	shortest := len(needles[group[0]])
	unused := uint(8 * (wordSize - gramSize))
	f := &filter{step: min(shortest-gramSize+1, longestStep), multiplier: uint64(goldenRatio) << unused, gramMask: ^uint64(0) >> unused}
	count := uint(f.step * len(group))
	markBits, chainBits := min(max(bits.Len(count)+7, 14), 19), bits.Len(count)+1
	f.marks, f.markShift = make([]uint8, 1<<markBits), uint(64-markBits)
	f.chains, f.chainShift = make([]int32, 1<<chainBits), uint(64-chainBits)
	f.entries = make([]entry, 1, count+1)

	// Grams that many needles share, like those of a prefix, are common in the text too.
	sharing := make([]int, len(f.chains))
	slot := func(needle []byte, offset int) *int {
		return &sharing[loadWord(needle, offset)*f.multiplier>>f.chainShift]
	}
	for _, i := range group {
		for offset := range len(needles[i]) - gramSize + 1 {
			*slot(needles[i], offset)++
		}
	}
	for _, i := range group {
		first, least, cost := 0, KeepAll, 0
		for offset := range len(needles[i]) - gramSize + 1 {
			cost += *slot(needles[i], offset)
			if start := offset - f.step + 1; start >= 0 {
				if cost <= least {
					first, least = start, cost
				}
				cost -= *slot(needles[i], start)
			}
		}
		for offset := first; offset < first+f.step; offset++ {
			f.insert(loadWord(needles[i], offset), i, offset)
		}
	}
	return f
}

func (f *filter) insert(word uint64, needle, offset int) {
	hash := word * f.multiplier
	chain := &f.chains[hash>>f.chainShift]
	f.marks[hash>>f.markShift] = 1
	f.entries = append(f.entries, entry{gram: word & f.gramMask, needle: int32(needle), offset: int32(offset), next: *chain})
	*chain = int32(len(f.entries) - 1)
}

// loadWord pads with zeros past the end of text.
func loadWord(text []byte, at int) uint64 {
	if at+wordSize <= len(text) {
		return binary.LittleEndian.Uint64(text[at:])
	}
	var padded [wordSize]byte
	copy(padded[:], text[at:])
	return binary.LittleEndian.Uint64(padded[:])
}

func (f *filter) scan(needles [][]byte, text []byte, from, to int, visit func(needle, start int)) {
	// Probes keep to one grid for the whole text, however it is cut.
	for at := (from + f.step - 1) / f.step * f.step; at < to; at += f.step {
		at = f.skip(text, at, min(to, len(text)-wordSize))
		if at >= to {
			return
		}
		word := loadWord(text, at)
		for i := f.chains[word*f.multiplier>>f.chainShift]; i != 0; i = f.entries[i].next {
			e := &f.entries[i]
			if start := at - int(e.offset); e.gram == word&f.gramMask && start >= 0 && bytes.HasPrefix(text[start:], needles[e.needle]) {
				visit(int(e.needle), start)
			}
		}
	}
}

// skip returns the first probe that is marked or is at or past end. This loop is
// where a search spends its time, so it goes without bounds checks: end leaves
// room for a whole word, and the shift leaves an index within marks.
func (f *filter) skip(text []byte, at, end int) int {
	base, marks := unsafe.Pointer(unsafe.SliceData(text)), unsafe.Pointer(unsafe.SliceData(f.marks))
	step, multiplier, shift := f.step, f.multiplier, f.markShift&63
	mark := func(at int) uint8 {
		word := binary.LittleEndian.Uint64((*[wordSize]byte)(unsafe.Add(base, at))[:])
		return *(*uint8)(unsafe.Add(marks, word*multiplier>>shift))
	}
	for ; at+3*step < end; at += 4 * step {
		if a, b, c, d := mark(at), mark(at+step), mark(at+2*step), mark(at+3*step); a|b|c|d != 0 {
			return at + step*bits.TrailingZeros8(a|b<<1|c<<2|d<<3)
		}
	}
	for at < end && mark(at) == 0 {
		at += step
	}
	return at
}
