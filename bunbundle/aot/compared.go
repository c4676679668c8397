package aot

import (
	"unicode/utf8"

	"ccassay/internal/bytescan"
)

// compareText notes a comparison with a text in Latin-1, which need not be in any list.
func (w *walker) compareText(stored []byte, subject word) {
	w.spelling.decoded = w.spelling.decoded[:0]
	for _, character := range stored {
		w.spelling.decoded = utf8.AppendRune(w.spelling.decoded, rune(character))
	}
	decoded := w.spelling.decoded
	number, known := w.texts.find(bytescan.String(decoded))
	if !known {
		number, w.out.newTexts = w.texts.count()+len(w.out.newTexts), append(w.out.newTexts, string(decoded))
	}
	if number != 0 {
		w.once(nodeCompare, tagText.with(number), subject)
	}
}

// shortText returns a text of up to eight characters that code holds in a register.
// One of seven is held as its first four and its last four, which overlap.
func shortText(packed uint64, length int) []byte {
	const half = wordSize / 2
	text := le.AppendUint64(nil, packed)
	if length == wordSize-1 {
		copy(text[half-1:], text[half:])
	}
	return text[:length]
}

// spelling puts together a text that exists only as instructions. These load the characters
// of a string up to eight at a time, from its start on, and compare each lot with a constant.
type spelling struct {
	// loadedAt and loadedSize describe the latest load.
	loadedAt, loadedSize int
	// loadedFrom is the base of that load, and subject the value that text is compared with.
	loadedFrom, subject word
	text, decoded       []byte
}

// compareCharacters takes a comparison with a constant for a part of a text, if the constant is printable ASCII.
func (w *walker) compareCharacters(constant word) {
	s := &w.spelling
	bits, known := w.bitsOf(constant)
	at, size := s.loadedAt, s.loadedSize
	if !known || size > wordSize || at < 0 || at > len(s.text) || size < wordSize && bits>>(8*size) != 0 {
		return
	}
	var lot [wordSize]byte
	le.PutUint64(lot[:], uint64(bits))
	for _, character := range lot[:size] {
		if character < ' ' && character != '\n' || character > '~' {
			return
		}
	}
	if at == 0 {
		w.endSpelling()
		s.subject = w.stringAround(s.loadedFrom)
	}
	s.text = append(s.text[:at], lot[:size]...)
}

// wantsLast reports whether the latest load was of the one character that follows the text so far.
func (s *spelling) wantsLast() bool {
	return s.loadedSize == 1 && s.loadedAt == len(s.text) && s.loadedAt >= wordSize/2
}

// stringAround returns the string whose characters a pointer leads to. A string points to its contents, and those to the characters.
func (w *walker) stringAround(characters word) word {
	for range deepestLoop {
		join := w.nodeOf(characters, nodeJoin)
		if join == nil {
			break
		}
		characters = w.operands[join.first]
	}
	for range 2 {
		pointer := w.nodeOf(characters, nodeSlot)
		if pointer == nil {
			return unknown
		}
		characters = w.operands[pointer.first+1]
	}
	return characters
}

func (w *walker) endSpelling() {
	// Anything shorter is as likely to be a number.
	const shortest = 3
	// The cases of a switch share their first comparisons, so most texts that are in no list are fragments.
	if len(w.spelling.text) >= shortest {
		if number, isListed := w.texts.find(bytescan.String(w.spelling.text)); isListed {
			w.once(nodeCompare, tagText.with(number), w.spelling.subject)
		}
	}
	w.spelling.text = w.spelling.text[:0]
}

func (w *walker) compare(a, b word) {
	w.look(a)
	w.look(b)
	switch {
	case a.tag() == tagShape:
		bits, _ := w.bitsOf(b)
		w.guard(a, -int(int32(bits)))
	case a == tagText.with(0) || b == tagText.with(0):
		// This is how the truth of a string is tested.
	case b.tag() == tagText:
		w.once(nodeCompare, b, w.value(a))
	case a.tag() == tagText && b.tag() != tagRaw:
		w.once(nodeCompare, a, w.value(b))
	case w.nodeOf(a, nodeOffset) != nil:
		if b.tag() == tagRaw && b.signed()%elfHeadSize == 0 && b.number()/elfHeadSize < w.image.count(headNamesAt) {
			w.once(nodeCompare, w.nameText(b.number()/elfHeadSize), w.operands[w.nodes[a.number()].first])
		}
	case b.tag() == tagNode:
		w.compareCharacters(b)
	case b.tag() == tagRaw && (b.signed() >= ' '<<8 || w.spelling.wantsLast()):
		w.compareCharacters(b)
	}
}
