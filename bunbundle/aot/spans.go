package aot

import "ccassay/finders"

// A literal or a name is a span of sectionText, in Latin-1 or UTF-16. Five kinds of record lead there:
//
//	short literal  u32  offset<<7 | length
//	near span      u32  offset<<8 | length, where the length is not 0
//	far entry      a near span, or else: u32 with a low byte of 0, u32 offset, u32 length
//	word           u32  bits 0-23: the number of a head or, with bit 27, of a far entry; bit 24: UTF-16
//	head, in ELF   +4 u32 length   +8 u64 address   +16 u32, bit 2: Latin-1
//	head, else     +0 a near span, or the number of a far entry <<8   +4 u32, bit 24: UTF-16
//
// Lengths count code units. A word of 0, or a head with 0 at +4, is an unused slot.
const (
	shortLengthBits = 7
	nearLengthBits  = 8
	farEntrySize    = 12

	wordNumberMask = 1<<24 - 1
	wordIsWide     = 1 << 24
	wordIsFar      = 1 << 27

	compactHeadSize = 8
	elfHeadSize     = 24
	elfAddressAt    = 8
	elfFlagsAt      = 16
	elfIsLatin1     = 1 << 2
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
func (m *Image) spannedLists() ([]finders.StringList, error) {
	r := &spanReader{
		text: m.section(sectionText), far: m.section(sectionFar), heads: m.section(sectionHeads),
		textAddress: m.loadAddress + uint64(m.sections[sectionText].offset),
	}
	heads, headNames, wordNames, short := m.count(headsAt), m.count(headNamesAt), m.count(wordNamesAt), m.count(shortLiteralsAt)
	if heads > 0 {
		r.headSize = len(r.heads) / heads
	}
	literalWords, nameWords := m.section(sectionLiterals), m.section(sectionWords)
	// The section ends with one more u32 for each short literal.
	literalCount := len(literalWords)/4 - short
	knownHeads := heads == 0 || r.headSize == compactHeadSize || r.headSize == elfHeadSize
	if !knownHeads || headNames > heads || literalCount < short || 4*wordNames > len(nameWords) {
		return nil, imageError("its string counts do not match its sections")
	}
	literals, names := make([]finders.Span, literalCount), make([]finders.Span, headNames+wordNames)
	for i := range short {
		w := le.Uint32(literalWords[4*i:])
		literals[i] = r.span(uint64(w>>shortLengthBits), w&(1<<shortLengthBits-1), false)
	}
	for i := short; i < literalCount; i++ {
		literals[i] = r.word(le.Uint32(literalWords[4*i:]))
	}
	for i := range headNames {
		names[i] = r.head(i)
	}
	for i := range wordNames {
		names[headNames+i] = r.word(le.Uint32(nameWords[4*i:]))
	}
	if r.broken {
		return nil, imageError("a string lies outside its section")
	}
	return []finders.StringList{
		{Name: finders.ListLiterals, Pool: r.text, Spans: literals},
		{Name: finders.ListNames, Pool: r.text, Spans: names},
	}, nil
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

func (r *spanReader) nearSpan(w uint32, wide bool) finders.Span {
	return r.span(uint64(w>>nearLengthBits), uint32(uint8(w)), wide)
}

func (r *spanReader) word(w uint32) finders.Span {
	switch {
	case w == 0:
		return finders.Span{}
	case w&wordIsFar != 0:
		return r.farSpan(int(w&wordNumberMask), w&wordIsWide != 0)
	}
	return r.head(int(w & wordNumberMask))
}

func (r *spanReader) farSpan(number int, wide bool) finders.Span {
	entry := r.far[min(4*number, len(r.far)):]
	switch {
	case len(entry) >= 4 && entry[0] != 0:
		return r.nearSpan(le.Uint32(entry), wide)
	case len(entry) >= farEntrySize:
		return r.span(uint64(le.Uint32(entry[4:])), le.Uint32(entry[8:]), wide)
	}
	return r.fail()
}

func (r *spanReader) head(number int) finders.Span {
	if r.headSize == 0 || (number+1)*r.headSize > len(r.heads) {
		return r.fail()
	}
	record := r.heads[number*r.headSize:]
	first, second := le.Uint32(record), le.Uint32(record[4:])
	switch {
	case second == 0:
		return finders.Span{}
	case r.headSize == elfHeadSize:
		return r.span(le.Uint64(record[elfAddressAt:])-r.textAddress, second, record[elfFlagsAt]&elfIsLatin1 == 0)
	case uint8(first) != 0:
		return r.nearSpan(first, second&wordIsWide != 0)
	}
	return r.farSpan(int(first>>nearLengthBits), second&wordIsWide != 0)
}
