package bunbundle

import (
	"fmt"
	"math/bits"

	"ccassay/finders"
)

// spanReader resolves references into the image's one pool of characters.
type spanReader struct {
	text, far, heads []byte
	headSize         int
	textAddress      uint64
	// broken is set by any reference that points outside its table.
	broken bool
}

// spannedLists returns the literals and the names.
func (m *image) spannedLists() ([]finders.StringList, error) {
	r := &spanReader{
		text: m.section(sectionText), far: m.section(sectionFar), heads: m.section(sectionHeads),
		textAddress: m.loadAddress + uint64(m.sections[sectionText].offset),
	}
	if m.heads > 0 {
		r.headSize = len(r.heads) / m.heads
	}
	literalWords := m.section(sectionLiterals)
	literalCount := len(literalWords)/4 - m.short
	if m.heads > 0 && r.headSize != 8 && r.headSize != 24 || m.idents > m.heads || literalCount < m.short {
		return nil, imageError("its string counts do not match its sections")
	}
	literals := make([]finders.Span, literalCount)
	for i := range literals {
		if w := le.Uint32(literalWords[4*i:]); i < m.short {
			literals[i] = r.span(uint64(w>>7), w&127, false)
		} else {
			literals[i] = r.word(w)
		}
	}
	names, nameWords := make([]finders.Span, m.idents+m.words), m.section(sectionWords)
	for i := range m.idents {
		names[i] = r.head(i)
	}
	for i := range m.words {
		names[m.idents+i] = r.word(le.Uint32(nameWords[4*i:]))
	}
	if r.broken {
		return nil, imageError("a string lies outside its section")
	}
	lists := []finders.StringList{
		{Name: finders.ListLiterals, Pool: r.text, Spans: literals},
		{Name: finders.ListNames, Pool: r.text, Spans: names},
	}
	return lists, checkCoverage(r.text, lists)
}

func (r *spanReader) fail() finders.Span {
	r.broken = true
	return finders.Span{}
}

func (r *spanReader) span(offset uint64, units uint32, wide bool) finders.Span {
	size, encoding := uint64(units), finders.Latin1
	if wide {
		size, encoding = 2*size, finders.UTF16
	}
	if offset > uint64(len(r.text)) || offset+size > uint64(len(r.text)) {
		return r.fail()
	}
	return finders.Span{Start: uint32(offset), End: uint32(offset + size), Encoding: encoding}
}

func (r *spanReader) word(w uint32) finders.Span {
	switch number := int(w & 0xFFFFFF); {
	case w == 0:
		return finders.Span{}
	case w&(1<<27) != 0:
		return r.farSpan(number, w&(1<<24) != 0)
	default:
		return r.head(number)
	}
}

func (r *spanReader) farSpan(number int, wide bool) finders.Span {
	entry := r.far[min(4*number, len(r.far)):]
	switch {
	case len(entry) >= 4 && entry[0] != 0:
		return r.span(uint64(le.Uint32(entry)>>8), uint32(entry[0]), wide)
	case len(entry) >= 12:
		return r.span(uint64(le.Uint32(entry[4:])), le.Uint32(entry[8:]), wide)
	}
	return r.fail()
}

// head reads a string object: 24 bytes with an address in ELF, 8 with an offset elsewhere.
func (r *spanReader) head(number int) finders.Span {
	if r.headSize == 0 || (number+1)*r.headSize > len(r.heads) {
		return r.fail()
	}
	record := r.heads[number*r.headSize:]
	first, second := le.Uint32(record), le.Uint32(record[4:])
	switch {
	case second == 0:
		return finders.Span{}
	case r.headSize == 24:
		return r.span(le.Uint64(record[8:])-r.textAddress, second, record[16]&4 == 0)
	case first&255 != 0:
		return r.span(uint64(first>>8), first&255, second&(1<<24) != 0)
	}
	return r.farSpan(int(first>>8), second&(1<<24) != 0)
}

// checkCoverage is the self-check: text that no string covers means that the
// image has a list which this reader does not know.
func checkCoverage(text []byte, lists []finders.StringList) error {
	// Real strings overlap little, and a bound keeps every later pass linear.
	budget := 8*len(text) + 64<<10
	covered := make([]uint64, len(text)/64+2)
	// Always writing two words spares a branch that cannot be predicted.
	cover := func(at uint32, run uint64) {
		covered[at/64] |= run << (at % 64)
		covered[at/64+1] |= run >> 1 >> (63 - at%64)
	}
	for _, list := range lists {
		for _, span := range list.Spans {
			if budget -= int(span.End - span.Start); budget < 0 {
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
			if at := 64*i + bits.TrailingZeros64(gaps); at < len(text) && text[at] != 0 {
				uncovered++
			}
		}
	}
	if uncovered > 0 {
		return imageError(fmt.Sprintf("the self-check failed: %d bytes of text belong to no string", uncovered))
	}
	return nil
}
